import type { ReconcileContext } from '../../engine/ReconcileContext';
import { type NotReady, stalled } from '../../engine/results';
import { podScope } from '../../engine/workloads/pods';
import { scale, stopSharedNodes } from '../../engine/workloads/stopPods';
import { successorOf } from '../../hosts/fleet';

/** Stops a cluster that has a successor, or the two would accept the same devices. Undefined for any other cluster. */
export async function stopIfSuperseded({
  hosts,
  objects,
  writer: { cluster },
}: ReconcileContext): Promise<NotReady | undefined> {
  const successor = successorOf(cluster, hosts);
  if (!successor) {
    return undefined;
  }
  await scale(podScope(cluster, objects), 'server', 0);
  await scale(podScope(cluster, objects), 'worker', 0);
  await stopSharedNodes(podScope(cluster, objects));
  const message = `The cluster has been recovered as "${successor.object.metadata.name}" on the host "${successor.host.name}", so this copy is stopped, with its data. Delete one of the two with kubectl.`;
  return { ...stalled('Superseded', message), recheckInMs: 10_000 };
}
