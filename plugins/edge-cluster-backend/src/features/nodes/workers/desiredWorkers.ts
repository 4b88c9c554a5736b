import { hasCondition } from '../../../kube/objects';
import { podName, WORKER_NODE_LABEL } from '../../../model/names';
import { podsOn } from '../drain';
import { holdsVolume } from '../../../tenant/nodeVolumes';
import { outputOf, type StatusPatch, StepContext } from '../../../engine/Step';
import { durationMs } from '../../../util/units';
import { Autoscaler, isWorkload } from './Autoscaler';
import type { WorkerNode } from './trimNode';

function isClosed({ spec }: WorkerNode): boolean {
  return (
    Boolean(spec?.unschedulable) ||
    (spec?.taints ?? []).some(({ effect }) => effect !== 'PreferNoSchedule')
  );
}

/** The number of workers to have: the spec's count, or what the tenant's pods call for. */
export async function desiredWorkers(
  context: StepContext,
  nodes: WorkerNode[],
): Promise<{ desired: number } & Pick<StatusPatch, 'workerAllocatable'>> {
  const { plan, status, runtime } = context;
  const { count = 0, autoscale } = plan.spec.workers;
  if (!autoscale) {
    return { desired: count };
  }
  const current = Math.min(
    Math.max(status.workers?.desired ?? 0, autoscale.min),
    autoscale.max,
  );
  const tenant = outputOf(context, 'tenant');
  const idleMs = durationMs(plan.profile.workerIdleTime);
  if (
    nodes.length !== current ||
    !nodes.every(node => hasCondition(node, 'Ready'))
  ) {
    // A worker that cannot start is given up once no pod waits for it.
    const since = context.cluster.status?.conditions.find(
      each => each.type === 'WorkersReady' && each.status === 'False',
    )?.lastTransitionTime;
    const neverCame =
      current > autoscale.min &&
      nodes.length < current &&
      Date.now() - Date.parse(since ?? '') >= idleMs;
    const isUnwanted =
      neverCame && !(await podsOn(tenant, '')).some(isWorkload);
    return { desired: isUnwanted ? current - 1 : current };
  }
  // The status keeps a worker's size for when there is no worker left to look at.
  const workerAllocatable =
    nodes[0]?.status?.allocatable ?? status.workerAllocatable;

  const names = nodes.map((_, ordinal) => podName('worker', ordinal));
  const [unscheduled, ...workers] = await Promise.all(
    ['', ...names].map(name => podsOn(tenant, name)),
  );
  const labels = {
    ...nodes[0]?.metadata.labels,
    'kubernetes.io/os': 'linux',
    'kubernetes.io/hostname': podName('worker', current),
    [WORKER_NODE_LABEL]: 'true',
  };
  const closed = names.flatMap((name, ordinal) =>
    nodes.some(node => node.metadata.name === name && isClosed(node))
      ? [ordinal]
      : [],
  );
  const decided = runtime.state(Autoscaler).decide(
    {
      ...autoscale,
      idleMs,
      workers,
      closed,
      unscheduled,
      shape: { labels, allocatable: workerAllocatable },
    },
    Date.now(),
  );
  // A volume's data is lost with its worker, even while no pod uses the volume.
  const wouldLoseData =
    decided < current && (await holdsVolume(tenant, names[decided]));
  return { desired: wouldLoseData ? current : decided, workerAllocatable };
}
