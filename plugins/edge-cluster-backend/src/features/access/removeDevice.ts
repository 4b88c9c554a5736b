import { nodePassword } from '../../distributions/k3s/k3sState';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { fieldValue } from '../../kube/selectors';
import { deleteAtOnce } from '../../tenant/deleteAtOnce';
import { type Device, metadataOf } from '../../tenant/devices';
import { listJoinTokens, revokeJoinToken } from '../../tenant/joinTokens';
import { sleep } from '../../util/timing';

const SCHEDULING_MS = 1_000;

/** Deletes the password first, so that a failure can be retried, and again last, since a live node can set it anew. */
export async function removeNode(
  client: KubeClient,
  name: string,
): Promise<void> {
  await client.delete(Kinds.Secret, nodePassword(name));
  await deleteAtOnce(client, Kinds.Node, { name });
  await client.delete(Kinds.Secret, nodePassword(name));
}

/** Returns whether the node had any pods. */
export async function removePods(
  client: KubeClient,
  node: string,
): Promise<boolean> {
  const pods = await client.listAs(
    Kinds.Pod,
    { fieldSelector: `spec.nodeName=${fieldValue(node)}` },
    item => [metadataOf(item, 'pod')],
  );
  for (const pod of pods) {
    await deleteAtOnce(client, Kinds.Pod, pod);
  }
  return pods.length > 0;
}

/** Removes a retired device, its pods (which ends their tokens) and the join tokens that it may hold. */
export async function removeDevice(
  tenant: KubeClient,
  { name, joinedAt }: Device,
  retiredAt: string,
): Promise<{ revokedTokens: string[]; hadPods: boolean }> {
  const client = tenant.unrefused();
  const revokedTokens = (await listJoinTokens(client))
    .filter(
      ({ token: { nodeName, requireApproval, createdAt } }) =>
        // Other machines may wait in their boxes with a token that needs approval, which admits nobody by itself.
        (nodeName ? nodeName === name : !requireApproval) &&
        Date.parse(createdAt) <= Date.parse(nodeName ? retiredAt : joinedAt),
    )
    .map(({ token }) => token.id);
  for (const id of revokedTokens) {
    await revokeJoinToken(client, id);
  }
  const hadPods = await removePods(client, name);
  await removeNode(client, name);
  // Until the Node was deleted, DaemonSets recreated their pods, and the scheduler may still bind those.
  await sleep(SCHEDULING_MS);
  await removePods(client, name);
  return { revokedTokens, hadPods };
}
