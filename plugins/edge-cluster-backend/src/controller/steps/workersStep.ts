import type { V1Pod } from '@kubernetes/client-node';
import { hostMetadata } from '../../distributions/shared/statefulSet';
import { bootstrapTokenSecret } from '../../distributions/shared/tenantObjects';
import { JOIN_SECRET } from '../../distributions/shared/workerPod';
import { applyIfOutdated } from '../../kube/converge';
import { hasCondition, Kinds } from '../../kube/objects';
import { secretManifest } from '../../kube/secrets';
import { podName } from '../../model/names';
import { workerToken } from '../../pki/workerCredentials';
import type { WorkerNode } from '../ClusterMemory';
import {
  DONE,
  finding,
  Step,
  StepContext,
  tenantPlan,
  Waiting,
  waiting,
} from '../Step';
import { ensureWorkload, podOf, workloadTrouble } from '../workloads';

const WORKER_NAME = /^worker-(\d+)$/;

// A k3s agent's certificates last a year, and only a start renews them.
const RESTART_EVERY_MS = 270 * 86_400_000;

function restartPeriod({ cluster }: StepContext): number {
  return Math.max(
    0,
    Math.floor(
      (Date.now() - Date.parse(cluster.metadata.creationTimestamp)) /
        RESTART_EVERY_MS,
    ),
  );
}

/** Returns the time until the token must be renewed. */
async function ensureJoinToken(context: StepContext): Promise<number> {
  const { distribution, objects, memory, found } = context;
  const plan = tenantPlan(context);
  const token = workerToken(plan.identity.workerSeed, Date.now());
  await memory.unlessDone('worker-token', [token.id, found.dataEpoch], () =>
    applyIfOutdated(
      finding(context, 'tenant'),
      bootstrapTokenSecret(token, 'Worker pods join with this token.'),
    ),
  );
  await objects.ensure(
    secretManifest(
      hostMetadata(plan, JOIN_SECRET),
      distribution.workerJoinFiles(plan, token),
    ),
  );
  return token.renewAt - Date.now();
}

/** A Node goes only after its pod, or its kubelet would register it again. */
async function removeSurplus(
  context: StepContext,
  nodes: WorkerNode[],
): Promise<Waiting | undefined> {
  const { plan, objects } = context;
  const isSurplus = ({ metadata }: { metadata: { name: string } }): boolean =>
    Number(WORKER_NAME.exec(metadata.name)?.[1]) >= plan.spec.workers.count;
  const stopping = (await objects.list<V1Pod>(Kinds.Pod, plan.namespace)).find(
    isSurplus,
  );
  if (stopping) {
    return waiting(
      'ScalingDown',
      `Waiting for the pod ${stopping.metadata.name} to stop.`,
    );
  }
  for (const node of nodes.filter(isSurplus)) {
    await finding(context, 'tenant').delete(Kinds.Node, node.metadata);
  }
  return undefined;
}

async function nodeTrouble(
  context: StepContext,
  nodes: WorkerNode[],
): Promise<Waiting | undefined> {
  for (let ordinal = 0; ordinal < context.plan.spec.workers.count; ordinal++) {
    const name = podName('worker', ordinal);
    const node = nodes.find(({ metadata }) => metadata.name === name);
    const podIp = (await podOf(context, 'worker', ordinal))?.status?.podIP;
    // A Node stays Ready for a while after its pod has gone. Its address shows whether this pod has reported.
    if (!node?.status?.addresses?.some(({ address }) => address === podIp)) {
      return waiting('NodeJoining', `Waiting for ${name} to join the cluster.`);
    }
    if (!hasCondition(node, 'Ready')) {
      const cause = node.status.conditions?.[0].message ?? 'it gives no reason';
      // Every node says this at first, in words that read like a fault.
      const starting = cause.includes('NetworkPluginNotReady');
      return waiting(
        'NodeNotReady',
        `The node ${name} is not Ready yet: ${
          starting ? 'its pod network has not started.' : cause
        }`,
      );
    }
  }
  return undefined;
}

export const workersStep: Step = {
  condition: 'WorkersReady',
  needs: ['Bootstrapped'],
  async run(context) {
    const { plan, distribution, objects, memory, found } = context;
    const wanted = plan.spec.workers.count > 0;
    // The StatefulSet stays at zero once there have been workers, and so marks where Nodes may be left.
    if (
      !wanted &&
      !(await objects.get(Kinds.StatefulSet, hostMetadata(plan, 'worker')))
    ) {
      return DONE;
    }
    const recheckInMs = wanted ? await ensureJoinToken(context) : undefined;
    const set = await ensureWorkload(
      context,
      'worker',
      distribution.worker(tenantPlan(context)),
      `${found.dataEpoch} ${restartPeriod(context)}`,
    );
    const nodes = await memory.workerNodes(finding(context, 'tenant'));
    const trouble =
      (await removeSurplus(context, nodes)) ??
      (await workloadTrouble(context, 'worker', set)) ??
      (await nodeTrouble(context, nodes));
    return trouble ?? { outcome: 'done', recheckInMs };
  },
};
