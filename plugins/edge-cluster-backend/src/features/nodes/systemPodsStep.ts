import {
  hasExternalCloudProvider,
  type SystemDeployment,
} from '../../distributions/Distribution';
import { DNS } from '../../distributions/common/dns';
import { isRefusedWrite } from '../../kube/KubeApiError';
import type { KubeClient } from '../../kube/KubeClient';
import { hasCondition, Kinds, type KubeObject } from '../../kube/objects';
import { probeDns, removeDnsProbe } from './dnsProbe';
import { listProgress } from '../../tenant/podProgress';
import { causeIn } from '../../engine/workloads/diagnose';
import { runsOf } from '../../engine/workloads/pods';
import { paced } from '../../engine/status';
import {
  DONE,
  outputOf,
  waiting,
  type Step,
  type StepContext,
  type NotReady,
} from '../../engine/Step';
import { trimNode, type WorkerNode } from './workers/trimNode';

const POLL_MS = 400;
const NAMESPACE = 'kube-system';
const NOT_READY_TAINT =
  /^node\.kubernetes\.io\/(not-ready|unreachable|network-unavailable)$/;
const UNINITIALIZED_TAINT = 'node.cloudprovider.kubernetes.io/uninitialized';

/** A node that is Ready, and that nobody has closed. The taints of a start come off by themselves, unless an add-on must do that. */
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

/** `off` where the cluster's admins have scaled it to zero. */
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

/** Undefined once a pod has resolved a name. A cluster that refuses the probe, or cannot run its image, is judged by its DNS pods alone. */
async function lookupTrouble(
  context: StepContext,
): Promise<NotReady | undefined> {
  const { record, distribution } = context;
  const tenant = outputOf(context, 'tenant');
  const runs = await runsOf(context, 'server', 'worker');
  if (record.probed?.dns === runs) {
    return undefined;
  }
  try {
    const { name, hasSucceeded, obstacle } = await probeDns(
      tenant,
      runs,
      distribution.busyboxImage,
    );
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
  record.probed = { ...record.probed, dns: runs };
  return undefined;
}

/** Where a node takes pods, waits for DNS and for the default storage. */
export const systemPodsStep: Step = {
  condition: 'SystemPodsReady',
  async run(context) {
    const { cluster, plan, distribution, record, runtime } = context;
    const tenant = outputOf(context, 'tenant');
    const hasWorkers = Boolean(record.workers?.desired);
    // The system pods of this release have yet to reach the cluster.
    if (context.holdsRestarts) {
      return DONE;
    }
    // Devices come and go, so they count only when the control plane has started.
    if (!hasWorkers && hasCondition(cluster, 'SystemPodsReady')) {
      return DONE;
    }
    const nodes = hasWorkers
      ? await runtime.workerNodes(tenant)
      : await tenant.listAs(Kinds.Node, {}, item => [trimNode(item)]);
    if (!nodes.some(node => takesPods(context, node))) {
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
    const lookup =
      hasWorkers && hasDns ? await lookupTrouble(context) : undefined;
    const trouble = states.find(state => typeof state !== 'string') ?? lookup;
    return trouble
      ? { ...trouble, recheckInMs: paced(cluster, 'SystemPodsReady', POLL_MS) }
      : DONE;
  },
};
