import { privilegedBinding } from '../../../distributions/common/namespace';
import { hostMetadata } from '../../../distributions/common/statefulSet';
import { JOIN_SECRET } from '../../../distributions/common/workerPod';
import { AGENT_RESTART_MS } from '../../../distributions/k3s/k3sState';
import { DONE, type NotReady, soonest, waiting } from '../../../engine/results';
import { hideFromWebhooks } from '../../../kube/admissionExemption';
import { applyIfOutdated } from '../../../kube/converge';
import { hasCondition } from '../../../kube/objects';
import { secretManifest } from '../../../kube/secrets';
import { createdAtOf } from '../../../model/EdgeCluster';
import { podName, WORKER_TOKEN_GROUP } from '../../../model/names';
import { mostWorkers } from '../../../model/specRules';
import { workerToken } from '../../../pki/workerCredentials';
import { bootstrapTokenSecret } from '../../../tenant/joinTokens';
import {
  deletePods,
  dueForReplacement,
  PodState,
  podStates,
  setOf,
  type StatefulSet,
} from '../../../engine/workloads/pods';
import {
  outputOf,
  Step,
  StepContext,
  type StepResult,
  tenantPlan,
  withLearned,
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
import { Autoscaler } from './Autoscaler';
import type { WorkerNode } from './trimNode';
import { WorkerNodeWatch } from './WorkerNodeWatch';

const AUTOSCALE_EVERY_MS = 5_000;

function restartPeriod({ cluster }: StepContext): number {
  return Math.max(
    0,
    Math.floor(
      (Date.now() - Date.parse(createdAtOf(cluster))) / AGENT_RESTART_MS,
    ),
  );
}

/** Gives the workers a join token, and returns the time until it must be renewed. */
async function ensureJoinToken(context: StepContext): Promise<number> {
  const { distribution, objects, runtime, outputs } = context;
  const plan = tenantPlan(context);
  const token = workerToken(plan.identity.workerSeed, Date.now());
  await runtime.cached(
    'worker-token',
    [token.id, outputs.dataEpoch],
    async () => {
      const tenant = outputOf(context, 'tenant');
      const secret = bootstrapTokenSecret(
        token,
        `${distribution.tokenGroup},${WORKER_TOKEN_GROUP}`,
        'Worker pods join with this token.',
      );
      // A webhook that was planted before a rotation outlasts it, and a restore can bring one back.
      if (
        plan.identity.rotatedAt &&
        !(await tenant.get(secret.type, secret.metadata))
      ) {
        await hideFromWebhooks(tenant);
      }
      await applyIfOutdated(tenant.unrefused(), secret);
    },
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

/** Gives the workers' StatefulSet this many replicas, and says when its join token must be renewed. */
async function applyWorkers(
  context: StepContext,
  replicas: number,
): Promise<{ set: StatefulSet; renewInMs: number }> {
  const { plan, distribution, runtime, outputs, status, objects } = context;
  const renewInMs = replicas > 0 ? await ensureJoinToken(context) : Infinity;
  if (replicas > 0 && plan.host.isOpenShift) {
    await runtime.cached('privileged', plan.namespace, () =>
      applyIfOutdated(objects.client, privilegedBinding(plan)),
    );
  }
  const workload = distribution.worker({
    ...tenantPlan(context),
    workerMemory: status.workerMemory,
  });
  const epoch = `${outputs.dataEpoch} ${restartPeriod(context)}`;
  const { set } = await ensureWorkload(
    context,
    'worker',
    { ...workload, replicas },
    epoch,
  );
  return { set, renewInMs };
}

/** Drains the workers that leave or restart, and then scales to `count.desired`. */
async function runWorkers(
  context: StepContext,
  existing: StatefulSet | undefined,
  nodes: WorkerNode[],
  count: { desired: number; ready: number },
): Promise<StepResult> {
  const { desired } = count;
  const { autoscale } = context.plan.spec.workers;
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
  const keepsWorker =
    draining?.isHeld && surplus.length > 0 && desired < (autoscale?.max ?? 0);
  if (keepsWorker) {
    context.runtime.state(Autoscaler).restartIdleTimes();
  }
  const status = keepsWorker
    ? { workers: { ...count, desired: desired + 1 } }
    : {};
  return withLearned(
    { status },
    scaleWorkers(context, { existing, nodes, desired, due, draining }),
  );
}

/** Applies the StatefulSet, replaces the workers that are due and drained, and waits for the Nodes. */
async function scaleWorkers(
  context: StepContext,
  {
    existing,
    nodes,
    desired,
    due,
    draining,
  }: {
    existing?: StatefulSet;
    nodes: WorkerNode[];
    desired: number;
    due: PodState[];
    draining?: NotReady;
  },
): Promise<StepResult> {
  const { autoscale } = context.plan.spec.workers;
  const replicas = draining
    ? Math.max(existing?.spec?.replicas ?? 0, desired)
    : desired;
  const { set, renewInMs } = await applyWorkers(context, replicas);
  if (!draining) {
    await deletePods(context, due);
  }
  const states = await podStates(context, 'worker', set);
  const { stopping, conditions } = draining
    ? { stopping: draining, conditions: {} }
    : await removeSurplus(context, nodes, desired);
  const trouble =
    stopping ??
    (await workloadTrouble(context, 'worker', set, states)) ??
    states.map(worker => nodeTrouble(nodes, worker)).find(Boolean);
  const planned =
    desired !== context.status.workers?.desired ||
    trouble?.planned ||
    due.length > 0;
  return {
    ...(trouble ? { ...trouble, planned } : DONE),
    recheckInMs: soonest(
      renewInMs,
      trouble?.recheckInMs,
      autoscale && AUTOSCALE_EVERY_MS,
    ),
    conditions,
  };
}

/** Runs the cluster's worker pods, each of which is a node. */
export const workersStep: Step = {
  condition: 'WorkersReady',
  modes: ['Running'],
  needs: ['Bootstrapped'],
  async run(context) {
    const { plan, runtime, status } = context;
    const existing = await setOf(context, 'worker');
    // A cluster that has had workers keeps their StatefulSet. Without one, there are no Nodes to remove.
    if (mostWorkers(plan.spec) === 0 && !existing) {
      return DONE;
    }
    const nodes = await runtime
      .state(WorkerNodeWatch)
      .list(outputOf(context, 'tenant'));
    await clearStaleAddresses(context, nodes);
    const { desired, workerAllocatable = status.workerAllocatable } =
      await desiredWorkers(context, nodes);
    const workers = {
      desired,
      ready: nodes.filter(node => hasCondition(node, 'Ready')).length,
    };
    const workerMemory =
      status.workerMemory ?? formerMemory(existing, nodes, status);
    return withLearned(
      { status: { workers, workerMemory, workerAllocatable } },
      runWorkers(
        { ...context, status: { ...status, workerMemory } },
        existing,
        nodes,
        workers,
      ),
    );
  },
};
