import { DNS } from '../../distributions/common/tenantObjects';
import {
  hasExternalCloudProvider,
  type SystemDeployment,
} from '../../distributions/Distribution';
import { DONE, isNotReady, type NotReady, waiting } from '../../engine/results';
import { pollInterval } from '../../engine/status';
import type { KubeClient } from '../../kube/KubeClient';
import { hasCondition, Kinds, type KubeObject } from '../../kube/objects';
import { probeDns, removeDnsProbe } from './dnsProbe';
import { listProgress } from '../../tenant/podProgress';
import { causeIn } from '../../engine/workloads/diagnose';
import { runsOf } from '../../engine/workloads/pods';
import {
  outputOf,
  type Step,
  type StepContext,
  type StepResult,
} from '../../engine/Step';
import { isRefusedWrite } from '../../kube/errors';
import { hashOf } from '../../util/json';
import { trimNode, type WorkerNode } from './workers/trimNode';
import { WorkerNodeWatch } from './workers/WorkerNodeWatch';

const POLL_MS = 400;
const NAMESPACE = 'kube-system';
const NOT_READY_TAINT =
  /^node\.kubernetes\.io\/(not-ready|unreachable|network-unavailable)$/;
const UNINITIALIZED_TAINT = 'node.cloudprovider.kubernetes.io/uninitialized';

/** Whether a node is Ready and open to pods. Start-up taints do not count, unless an add-on must remove them. */
function takesPods({ plan }: StepContext, node: WorkerNode): boolean {
  const { unschedulable, taints = [] } = node.spec ?? {};
  return (
    hasCondition(node, 'Ready') &&
    !unschedulable &&
    taints.every(
      ({ key, effect }) =>
        effect === 'PreferNoSchedule' ||
        NOT_READY_TAINT.test(key) ||
        (key === UNINITIALIZED_TAINT && !hasExternalCloudProvider(plan)),
    )
  );
}

async function hasOpenNode(context: StepContext): Promise<boolean> {
  const tenant = outputOf(context, 'tenant');
  const nodes = context.status.workers?.desired
    ? await context.runtime.state(WorkerNodeWatch).list(tenant)
    : await tenant.listAs(Kinds.Node, {}, item => [trimNode(item)]);
  return nodes.some(node => takesPods(context, node));
}

/** The state of a system Deployment, which is `off` if the cluster's admins have scaled it to zero. */
async function stateOf(
  tenant: KubeClient,
  { name, labelSelector }: SystemDeployment,
): Promise<NotReady | 'ready' | 'off'> {
  const pods = await listProgress(tenant, {
    namespace: NAMESPACE,
    labelSelector,
  });
  if (pods.some(({ isReady }) => isReady)) {
    return 'ready';
  }
  const deployment = await tenant.get<
    KubeObject & { spec?: { replicas?: number } }
  >(Kinds.Deployment, { name, namespace: NAMESPACE });
  return deployment?.spec?.replicas === 0
    ? 'off'
    : waiting(
        'SystemPodStarting',
        `Waiting for ${NAMESPACE}/${name} to run.${causeIn(pods)}`,
      );
}

/** Done once a pod has resolved a name. A cluster that refuses the probe, or cannot run its image, is judged by its DNS pods alone. */
async function probeLookup(context: StepContext): Promise<StepResult> {
  const { status, distribution, outputs } = context;
  const tenant = outputOf(context, 'tenant');
  const apiAddress = outputs.api?.clusterIps?.https;
  const pods = await runsOf(context, 'server', 'worker');
  const runs = apiAddress
    ? hashOf([pods, outputs.podsEpoch, apiAddress])
    : pods;
  if (status.probed?.dns === runs) {
    return DONE;
  }
  try {
    const { name, hasSucceeded, obstacle } = await probeDns(tenant, runs, {
      image: distribution.busyboxImage,
      apiAddress,
    });
    if (!hasSucceeded && !obstacle) {
      return waiting(
        'DnsStarting',
        `Waiting for the pod ${NAMESPACE}/${name} to resolve a Service.`,
      );
    }
  } catch (error) {
    if (!isRefusedWrite(error)) {
      throw error;
    }
  }
  await removeDnsProbe(tenant).catch(
    error => isRefusedWrite(error) || Promise.reject(error),
  );
  return { ...DONE, status: { probed: { ...status.probed, dns: runs } } };
}

/** Where a node takes pods, waits for DNS and for the default storage. */
export const systemPodsStep: Step = {
  condition: 'SystemPodsReady',
  modes: ['Running'],
  needs: ['ControllersReady', 'WorkersReady', 'SyncerReady'],
  // While restarts are held, the cluster may lack this release's system pods.
  appliesTo: ({ holdsRestarts }) => !holdsRestarts,
  async run(context) {
    const { cluster, plan, distribution, status } = context;
    const tenant = outputOf(context, 'tenant');
    const { shared } = plan.spec.workers;
    const runsOnHost = shared || Boolean(status.workers?.desired);

    // With devices alone, the check runs only until it has passed once, since they may be offline.
    if (!runsOnHost && hasCondition(cluster, 'SystemPodsReady')) {
      return DONE;
    }
    if (!shared && !(await hasOpenNode(context))) {
      return DONE;
    }
    const deployments = distribution.systemDeployments(plan);
    const states = await Promise.all(
      deployments.map(each => stateOf(tenant, each)),
    );
    const hasDns = deployments.some(
      (each, index) => each === DNS && states[index] !== 'off',
    );
    // The probe starts beside the pods that it waits for.
    const lookup: StepResult =
      runsOnHost && hasDns ? await probeLookup(context) : DONE;
    const result = states.find(state => typeof state !== 'string') ?? lookup;
    return isNotReady(result)
      ? {
          ...result,
          recheckInMs: pollInterval(cluster, 'SystemPodsReady', POLL_MS),
          status: lookup.status,
        }
      : result;
  },
};
