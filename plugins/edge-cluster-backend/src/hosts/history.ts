import type { EventRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { V1Secret } from '@kubernetes/client-node';
import { z } from 'zod';
import { ignoreStatus } from '../kube/KubeApiError';
import {
  Kinds,
  type ObjectName,
  ownerReference,
  resourcePath,
  type Stored,
} from '../kube/objects';
import { type Files, secretFiles, secretManifest } from '../kube/secrets';
import { EDGE_CLUSTER } from '../model/EdgeCluster';
import { errorMessage } from '../util/errorMessage';
import { parseJson } from '../util/json';
import type { Placed } from './fleet';

// A cluster's history is a Secret in the host's system namespace, which the EdgeCluster owns. Each change is one key,
// so concurrent writers add theirs with merge patches and never conflict.

/** docs/limits.md states these. The first holds separately for each kind of change. */
const MAX_CHANGES = 100;
const MAX_REPEATS = 10;

const COMING_AND_GOING = /^Device(Offline|Returned)$/;

/** Frequent changes must not push out rare ones, and what a tenant causes must not push out what people did. */
const KINDS = [
  COMING_AND_GOING,
  /^Device(Joined|Removed)$/,
  /^Rotation(RemovesDevices|LeftTokenSecrets)$/,
  // Changes inside the cluster. All other changes are to the cluster itself.
  /^(Kubeconfig|JoinToken|Manifests|Release|Uninstall|Backup|Node|Device|Access)/,
];

const entrySchema = z.object({
  formatVersion: z.literal(1),
  time: z.iso.datetime(),
  actor: z.string(),
  reason: z.string(),
  message: z.string(),
});

type HistoryEntry = z.infer<typeof entrySchema>;

function secretName({ object: { metadata } }: Placed): ObjectName {
  return { name: `history-${metadata.uid}`, namespace: metadata.namespace };
}

/** Newest first. Entries that this release cannot read are left out. */
export function parseHistory(
  files: Files,
): Array<HistoryEntry & { key: string }> {
  return Object.entries(files)
    .flatMap(([key, text]) => {
      const entry = entrySchema.safeParse(parseJson(text)).data;
      return entry ? [{ ...entry, key }] : [];
    })
    .sort((a, b) => b.time.localeCompare(a.time));
}

/** The keys of the oldest entries beyond the limit. */
export function surplusKeys(files: Files): string[] {
  const counts = new Map<string | number, number>();
  const exceeds = (group: string | number, limit: number): boolean => {
    const count = (counts.get(group) ?? 0) + 1;
    counts.set(group, count);
    return count > limit;
  };
  return parseHistory(files)
    .filter(
      ({ reason, message }) =>
        // A device that flaps pushes out only its own entries.
        (COMING_AND_GOING.test(reason) && exceeds(message, MAX_REPEATS)) ||
        exceeds(
          KINDS.findIndex(kind => kind.test(reason)),
          MAX_CHANGES,
        ),
    )
    .map(({ key }) => key);
}

async function readFiles(cluster: Placed): Promise<Files> {
  const { client } = cluster.host;
  const name = secretName(cluster);
  return secretFiles(await client.get<Stored<V1Secret>>(Kinds.Secret, name));
}

async function addFiles(cluster: Placed, files: Files): Promise<void> {
  const { host, object } = cluster;
  const name = secretName(cluster);
  const ownerReferences = [ownerReference(EDGE_CLUSTER, object)];
  const patch = (data: unknown): Promise<Stored<V1Secret>> =>
    host.client.patch(resourcePath(Kinds.Secret, name), { data });
  const secret = secretManifest({ ...name, ownerReferences }, files);
  const stored =
    (await ignoreStatus(404, patch(secret.body.data))) ??
    (await ignoreStatus(409, host.client.create<Stored<V1Secret>>(secret))) ??
    (await patch(secret.body.data));
  const surplus = surplusKeys(secretFiles(stored));
  if (surplus.length > 0) {
    await patch(Object.fromEntries(surplus.map(key => [key, null])));
  }
}

/** The change has already been made, so a failure to store it is only logged. */
export function addToHistory(
  cluster: Placed,
  key: string,
  entry: Omit<HistoryEntry, 'formatVersion'>,
): Promise<void> {
  const files = { [key]: JSON.stringify({ formatVersion: 1, ...entry }) };
  return addFiles(cluster, files).catch(error =>
    cluster.host.logger.warn(
      `Cannot store the history: ${errorMessage(error)}`,
      { cluster: cluster.object.metadata.name },
    ),
  );
}

/** Copies the history to a move's new object. A failure is thrown for a retry, but a refusal, as by a quota, must not hold up the move. */
export async function copyHistory(from: Placed, to: Placed): Promise<void> {
  await ignoreStatus(403, addFiles(to, await readFiles(from)));
}

export async function listChanges(cluster: Placed): Promise<EventRow[]> {
  return parseHistory(await readFiles(cluster)).map(
    ({ key, time, actor, reason, message }) => ({
      name: key,
      source: 'change',
      type: 'Normal',
      reason,
      message,
      object: `${EDGE_CLUSTER.kind}/${cluster.object.metadata.name}`,
      actor,
      count: 1,
      lastSeenAt: time,
    }),
  );
}
