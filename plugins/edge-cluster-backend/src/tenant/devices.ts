import { z } from 'zod';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds } from '../kube/objects';
import type { Holdings } from '../model/holdings';
import { isWorkerNode } from '../model/names';
import { checked, clipped, textMap, timestamp } from '../util/untrusted';
import { workerVolumes } from './nodeVolumes';

export type Device = Holdings['devices'][number];

// Enough names for a refusal's message, and few enough for a status.
const MAX_HOLDINGS = 50;

const metadataSchema = z.object({
  name: clipped(),
  namespace: clipped().optional(),
  creationTimestamp: timestamp,
  labels: textMap(256),
});
const objectSchema = z.object({ metadata: metadataSchema });

export function metadataOf(
  item: unknown,
  what: string,
): z.infer<typeof metadataSchema> {
  return checked(objectSchema, item, what).metadata;
}

/** The nodes that are not workers, oldest first. */
export async function listDevices(client: KubeClient): Promise<Device[]> {
  const devices = await client.listAs(Kinds.Node, {}, item => {
    const { name, creationTimestamp, labels } = metadataOf(item, 'Node');
    return isWorkerNode({ name, labels })
      ? []
      : [{ name, joinedAt: creationTimestamp }];
  });
  return devices.sort((a, b) => a.joinedAt.localeCompare(b.joinedAt));
}

export async function readHoldings(
  client: KubeClient,
  limit: number = MAX_HOLDINGS,
): Promise<Holdings> {
  const [volumes, devices] = await Promise.all([
    workerVolumes(client),
    listDevices(client),
  ]);
  return {
    volumes: volumes.slice(0, limit),
    devices: devices.slice(0, limit),
  };
}
