import type { KubeClient } from '../../../kube/KubeClient';
import { readLive } from '../../../kube/readLive';
import { sleep } from '../../../util/timing';
import { isNamespace, PlacedObject } from './placeObjects';
import { sideBySide } from './sideBySide';

// A busy cluster takes over 10 s to delete a small namespace.
const GONE_WAIT_MS = 30_000;
const GONE_POLL_MS = 250;

/** Deletes what a refused apply has created. It waits for a namespace to go, since that would refuse the corrected request. */
export async function undo(
  client: KubeClient,
  created: Map<PlacedObject, string>,
): Promise<void> {
  const objects = [...created.keys()].reverse();
  await sideBySide(objects, object =>
    client
      .delete(object.type, { ...object.metadata, uid: created.get(object) })
      .catch(() => {}),
  );
  const namespaces = objects.filter(isNamespace);
  const endsAt = Date.now() + GONE_WAIT_MS;
  while (
    Date.now() < endsAt &&
    (await readLive(client, namespaces, () => true)).size > 0
  ) {
    await sleep(GONE_POLL_MS);
  }
}
