import { amountOf } from '../../../distributions/common/resources';
import { MEMORY_ANNOTATION } from '../../../distributions/common/workerPod';
import type { StatusPatch } from '../../../engine/Step';
import type { StatefulSet } from '../../../engine/workloads/pods';
import type { WorkerNode } from './trimNode';

/** The memory that workers advertised while they had no limit. Their pods may need all of it, so the default limit must not be less. */
export function formerMemory(
  set: StatefulSet | undefined,
  nodes: WorkerNode[],
  { workerAllocatable }: Pick<StatusPatch, 'workerAllocatable'>,
): string | undefined {
  const { metadata, spec } = set?.spec?.template ?? {};
  if (!spec || spec.containers[0].resources?.limits?.memory) {
    // The backend may have stopped between its writes of the StatefulSet and of the status.
    return metadata?.annotations?.[MEMORY_ANNOTATION];
  }
  return [workerAllocatable, ...nodes.map(({ status }) => status?.allocatable)]
    .map(allocatable => allocatable?.memory)
    .filter(memory => amountOf(memory) > 0)
    .sort((a, b) => amountOf(b) - amountOf(a))[0];
}
