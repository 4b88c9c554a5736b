import { parseDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { hasCondition } from '../../kube/objects';
import { podName, WORKER_NODE_LABEL } from '../../model/names';
import { podsOn } from '../../tenant/drain';
import type { WorkerNode } from '../ClusterMemory';
import { finding, StepContext } from '../Step';

/** The number of workers to have: the spec's count, or what the tenant's pods call for. */
export async function desiredWorkers(
  context: StepContext,
  nodes: WorkerNode[],
): Promise<number> {
  const { plan, record, memory } = context;
  const { count = 0, autoscale } = plan.spec.workers;
  if (!autoscale) {
    return count;
  }
  const current = Math.min(
    Math.max(record.workers?.desired ?? 0, autoscale.min),
    autoscale.max,
  );
  if (
    nodes.length !== current ||
    !nodes.every(node => hasCondition(node, 'Ready'))
  ) {
    return current;
  }
  // Kept for when there is no worker left to look at.
  record.workerAllocatable =
    nodes[0]?.status?.allocatable ?? record.workerAllocatable;
  const tenant = finding(context, 'tenant');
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
  const idleMs =
    Number(parseDurationSeconds(plan.profile.workerIdleTime)) * 1000;
  return memory.autoscaler.decide(
    {
      ...autoscale,
      idleMs,
      workers,
      unscheduled,
      shape: { labels, allocatable: record.workerAllocatable },
    },
    Date.now(),
  );
}
