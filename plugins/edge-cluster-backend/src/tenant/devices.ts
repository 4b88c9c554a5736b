import { z } from 'zod';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds, type ObjectName } from '../kube/objects';
import { fieldValue } from '../kube/selectors';
import type { Holdings } from '../model/holdings';
import {
  NODE_PASSWORD_SUFFIX,
  ordinalOf,
  WORKER_NODE_LABEL,
} from '../model/names';
import { sleep } from '../util/timing';
import { checked, clipped, textMap, timestamp } from '../util/untrusted';
import { deleteAtOnce } from './deleteAtOnce';
import { listJoinTokens, revokeJoinToken } from './joinTokens';
import { workerVolumes } from './nodeVolumes';

export type Device = Holdings['devices'][number];

// Enough to name in a refusal, and little enough for a status.
const MAX_HOLDINGS = 50;
const SCHEDULING_MS = 1_000;

const namedSchema = z.object({
  metadata: z.object({
    name: clipped(),
    namespace: clipped().optional(),
    creationTimestamp: timestamp,
    labels: textMap(256),
  }),
});

/** The nodes that are no workers, oldest first. A machine may be named like a worker, and a kubelet chooses its own labels. */
export async function listDevices(client: KubeClient): Promise<Device[]> {
  const devices = await client.listAs(Kinds.Node, {}, item => {
    const { name, creationTimestamp, labels } = checked(
      namedSchema,
      item,
      'Node',
    ).metadata;
    return ordinalOf('worker', name) >= 0 && labels[WORKER_NODE_LABEL]
      ? []
      : [{ name, joinedAt: creationTimestamp }];
  });
  return devices.sort((a, b) => a.joinedAt.localeCompare(b.joinedAt));
}

export async function readHoldings(client: KubeClient): Promise<Holdings> {
  const [volumes, devices] = await Promise.all([
    workerVolumes(client),
    listDevices(client),
  ]);
  return {
    volumes: volumes.slice(0, MAX_HOLDINGS),
    devices: devices.slice(0, MAX_HOLDINGS),
  };
}

/** The Secret in which a k3s server keeps a node's password. */
export function nodePassword(node: string): ObjectName {
  return { name: node + NODE_PASSWORD_SUFFIX, namespace: 'kube-system' };
}

/** The password goes first, so that a failure can be retried, and again last, since a node that exists can set a new one. */
export async function removeNode(
  client: KubeClient,
  name: string,
): Promise<void> {
  await client.delete(Kinds.Secret, nodePassword(name));
  await deleteAtOnce(client, Kinds.Node, { name });
  await client.delete(Kinds.Secret, nodePassword(name));
}

/** Returns whether the node had any. */
export async function removePods(
  client: KubeClient,
  node: string,
): Promise<boolean> {
  const pods = await client.listAs(
    Kinds.Pod,
    { fieldSelector: `spec.nodeName=${fieldValue(node)}` },
    item => [checked(namedSchema, item, 'pod').metadata],
  );
  for (const pod of pods) {
    await deleteAtOnce(client, Kinds.Pod, pod);
  }
  return pods.length > 0;
}

/** Removes a retired device with its pods, which ends their tokens, and the join tokens that may be on its disk. */
export async function removeDevice(
  tenant: KubeClient,
  { name, joinedAt }: Device,
  retiredAt: string,
): Promise<{ revokedTokens: string[]; hadPods: boolean }> {
  const client = tenant.unrefused();
  const revokedTokens = (await listJoinTokens(client))
    .filter(
      ({ token: { nodeName, createdAt } }) =>
        (nodeName ?? name) === name &&
        Date.parse(createdAt) <= Date.parse(nodeName ? retiredAt : joinedAt),
    )
    .map(({ token }) => token.id);
  for (const id of revokedTokens) {
    await revokeJoinToken(client, id);
  }
  const hadPods = await removePods(client, name);
  await removeNode(client, name);
  // Until the Node went, DaemonSets made their pods again, and the scheduler may still be binding those.
  await sleep(SCHEDULING_MS);
  await removePods(client, name);
  return { revokedTokens, hadPods };
}
