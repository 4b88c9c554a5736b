import { parseDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { hasCondition } from '../../../kube/objects';
import { podName, WORKER_NODE_LABEL } from '../../../model/names';
import { podsOn } from '../drain';
import { holdsVolume } from '../../../tenant/nodeVolumes';
import type { WorkerNode } from '../../../engine/ClusterRuntime';
import { outputOf, StepContext } from '../../../engine/Step';
import { isWorkload } from './Autoscaler';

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
): Promise<number> {
  const { plan, record, runtime } = context;
  const { count = 0, autoscale } = plan.spec.workers;
  if (!autoscale) {
    return count;
  }
  const current = Math.min(
    Math.max(record.workers?.desired ?? 0, autoscale.min),
    autoscale.max,
  );
  const tenant = outputOf(context, 'tenant');
  const idleMs =
    Number(parseDurationSeconds(plan.profile.workerIdleTime)) * 1000;
  if (
    nodes.length !== current ||
    !nodes.every(node => hasCondition(node, 'Ready'))
  ) {
    // A worker that cannot start is given up once no pod waits for it.
    const since = context.cluster.status?.conditions.find(
      ({ type, status }) => type === 'WorkersReady' && status === 'False',
    )?.lastTransitionTime;
    const neverCame =
      current > autoscale.min &&
      nodes.length < current &&
      Date.now() - Date.parse(since ?? '') >= idleMs;
    return neverCame && !(await podsOn(tenant, '')).some(isWorkload)
      ? current - 1
      : current;
  }
  // Kept for when there is no worker left to look at.
  record.workerAllocatable =
    nodes[0]?.status?.allocatable ?? record.workerAllocatable;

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
  const decided = runtime.autoscaler.decide(
    {
      ...autoscale,
      idleMs,
      workers,
      closed,
      unscheduled,
      shape: { labels, allocatable: record.workerAllocatable },
    },
    Date.now(),
  );
  // A volume's data goes with its worker, also while no pod uses the volume.
  return decided < current && (await holdsVolume(tenant, names[decided]))
    ? current
    : decided;
}
