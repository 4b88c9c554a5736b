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

/** docs/limits.md states this. It holds separately for routine changes and for the others. */
const MAX_CHANGES = 100;

/** Changes inside the cluster. They can be frequent, and must not push out the changes to the cluster itself. */
const ROUTINE_REASON =
  /^(Kubeconfig|JoinToken|Manifests|Release|Uninstall|Backup|Node|Device|Access)/;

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
  const entries = parseHistory(files);
  return [true, false]
    .flatMap(isRoutine =>
      entries
        .filter(({ reason }) => ROUTINE_REASON.test(reason) === isRoutine)
        .slice(MAX_CHANGES),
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
