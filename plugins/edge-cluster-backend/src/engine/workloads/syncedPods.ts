import type { V1Pod } from '@kubernetes/client-node';
import { ignoreStatus } from '../../kube/KubeApiError';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds, type Stored } from '../../kube/objects';
import { inParallel } from '../../util/inParallel';

// A tenant chooses its pods' grace periods, and must not hold up a sleep, a move or a delete with them.
const MAX_GRACE_SECONDS = 30;
// A pod on a dead node stays until that node goes, and must not keep the servers from starting again.
const OVERDUE_MS = 30_000;
const AT_ONCE = 16;

/** Deletes every pod in the namespace of a cluster's pods, and gives how many may still be running. No watch follows those pods. */
export async function deleteSyncedPods(
  client: KubeClient,
  namespace: string,
): Promise<number> {
  const pods = await client.listAs(Kinds.Pod, { namespace }, item => {
    const { metadata, spec } = item as Stored<V1Pod> & V1Pod;
    const { name, uid, deletionGracePeriodSeconds = Infinity } = metadata;
    const gracePeriodSeconds = Math.min(
      spec?.terminationGracePeriodSeconds ?? Infinity,
      MAX_GRACE_SECONDS,
    );
    const isDue = deletionGracePeriodSeconds > gracePeriodSeconds;
    const overdueMs = Date.now() - Date.parse(metadata.deletionTimestamp ?? '');
    return overdueMs > OVERDUE_MS
      ? []
      : [{ name, namespace, uid, gracePeriodSeconds, isDue }];
  });
  const due = pods.filter(({ isDue }) => isDue);
  await inParallel(due, AT_ONCE, ({ gracePeriodSeconds, ...pod }) =>
    ignoreStatus(409, client.delete(Kinds.Pod, pod, { gracePeriodSeconds })),
  );
  return pods.length;
}
