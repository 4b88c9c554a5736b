import { privilegedBinding } from '../../../distributions/common/namespace';
import { hostMetadata } from '../../../distributions/common/statefulSet';
import { JOIN_SECRET } from '../../../distributions/common/workerPod';
import { applyIfOutdated } from '../../../kube/converge';
import { hasCondition } from '../../../kube/objects';
import { secretManifest } from '../../../kube/secrets';
import { createdAtOf } from '../../../model/EdgeCluster';
import { podName, WORKER_TOKEN_GROUP } from '../../../model/names';
import { mostWorkers } from '../../../model/specRules';
import { workerToken } from '../../../pki/workerCredentials';
import { bootstrapTokenSecret } from '../../../tenant/joinTokens';
import type { WorkerNode } from '../../../engine/ClusterRuntime';
import {
  deletePods,
  dueForReplacement,
  PodState,
  podStates,
  setOf,
} from '../../../engine/workloads/pods';
import {
  DONE,
  outputOf,
  Step,
  StepContext,
  tenantPlan,
  NotReady,
  waiting,
} from '../../../engine/Step';
import { desiredWorkers } from './desiredWorkers';
import { drainWorkers } from './drainWorkers';
import { clearStaleAddresses } from './staleAddresses';
import { removeSurplus, surplusNames } from './surplusWorkers';
import { formerMemory } from './formerMemory';
import {
  ensureWorkload,
  workloadTrouble,
} from '../../../engine/workloads/workloads';

const AUTOSCALE_EVERY_MS = 5_000;

// A k3s agent's certificates last a year, and only a start renews them.
const RESTART_EVERY_MS = 270 * 86_400_000;

function restartPeriod({ cluster }: StepContext): number {
  return Math.max(
    0,
    Math.floor(
      (Date.now() - Date.parse(createdAtOf(cluster))) / RESTART_EVERY_MS,
    ),
  );
}

/** Returns the time until the token must be renewed. */
async function ensureJoinToken(context: StepContext): Promise<number> {
  const { distribution, objects, runtime, found } = context;
  const plan = tenantPlan(context);
  const token = workerToken(plan.identity.workerSeed, Date.now());
  await runtime.cached('worker-token', [token.id, found.dataEpoch], () =>
    applyIfOutdated(
      outputOf(context, 'tenant'),
      bootstrapTokenSecret(
        token,
        `${distribution.tokenGroup},${WORKER_TOKEN_GROUP}`,
        'Worker pods join with this token.',
      ),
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

function nameOf({ ordinal }: PodState): string {
  return podName('worker', ordinal);
}

function nodeTrouble(
  nodes: WorkerNode[],
  worker: PodState,
): NotReady | undefined {
  const name = nameOf(worker);
  const node = nodes.find(({ metadata }) => metadata.name === name);
  const podIp = worker.pod?.status?.podIP;
  // A Node stays Ready for a while after its pod has gone. Its address shows whether this pod has reported.
  if (!node?.status?.addresses?.some(({ address }) => address === podIp)) {
    return waiting('NodeJoining', `Waiting for ${name} to join the cluster.`);
  }
  if (hasCondition(node, 'Ready')) {
    return undefined;
  }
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

export const workersStep: Step = {
  condition: 'WorkersReady',
  async run(context) {
    const { plan, distribution, runtime, found, record } = context;
    const existing = await setOf(context, 'worker');
    // The StatefulSet stays at zero once there have been workers, and so marks where Nodes may be left.
    if (mostWorkers(plan.spec) === 0 && !existing) {
      return DONE;
    }
    const nodes = await runtime.workerNodes(outputOf(context, 'tenant'));
    await clearStaleAddresses(context, nodes);
    record.workerMemory ??= formerMemory(existing, nodes, record);
    const desired = await desiredWorkers(context, nodes);
    const planned = desired !== record.workers?.desired;
    record.workers = {
      desired,
      ready: nodes.filter(node => hasCondition(node, 'Ready')).length,
    };

    const workers = (
      existing ? await podStates(context, 'worker', existing, desired) : []
    ).map(worker => ({
      ...worker,
      isReady: worker.isReady && !nodeTrouble(nodes, worker),
    }));
    const surplus = surplusNames(nodes, desired);
    const due = dueForReplacement(workers, surplus.length === 0);
    const draining = await drainWorkers(context, nodes, {
      leaving: surplus,
      restarting: due.filter(({ isReady }) => isReady).map(nameOf),
      away: workers.filter(({ isReady }) => !isReady).map(nameOf),
    });
    // Nobody asked for the autoscaler's scale-down, so it gives way to a disruption budget.
    if (
      draining?.isHeld &&
      surplus.length > 0 &&
      desired < (plan.spec.workers.autoscale?.max ?? 0)
    ) {
      record.workers.desired++;
      runtime.autoscaler.restartIdleTimes();
    }
    const replicas = draining
      ? Math.max(existing?.spec?.replicas ?? 0, desired)
      : desired;
    const renewInMs = replicas > 0 ? await ensureJoinToken(context) : Infinity;
    if (replicas > 0 && plan.host.isOpenShift) {
      await runtime.cached('privileged', plan.namespace, () =>
        applyIfOutdated(context.objects.client, privilegedBinding(plan)),
      );
    }
    const { workerMemory } = record;
    const workload = {
      ...distribution.worker({ ...tenantPlan(context), workerMemory }),
      replicas,
    };
    const set = await ensureWorkload(
      context,
      'worker',
      workload,
      `${found.dataEpoch} ${restartPeriod(context)}`,
    );
    if (!draining) {
      await deletePods(context, due);
    }
    const states = await podStates(context, 'worker', set);
    const trouble =
      draining ??
      (await removeSurplus(context, nodes, desired)) ??
      (await workloadTrouble(context, 'worker', set, states)) ??
      states.map(worker => nodeTrouble(nodes, worker)).find(Boolean);
    const recheckInMs = Math.min(
      renewInMs,
      trouble?.recheckInMs ?? Infinity,
      plan.spec.workers.autoscale ? AUTOSCALE_EVERY_MS : Infinity,
    );
    return trouble
      ? {
          ...trouble,
          planned: planned || trouble.planned || due.length > 0,
          recheckInMs,
        }
      : { outcome: 'done', recheckInMs };
  },
};
