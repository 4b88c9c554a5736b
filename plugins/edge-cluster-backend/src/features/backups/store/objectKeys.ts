import { backupIdSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { clusterIdOf } from '../../../model/backupIds';

/** What the keys of all of a backup's objects begin with. */
export function startOf(id: string): string {
  return `${clusterIdOf(id)}/${id}.`;
}

export function manifestKey(id: string): string {
  return `${startOf(id)}json`;
}

/** The key includes the salt, so that a late attempt cannot overwrite the snapshot that the manifest describes. */
export function snapshotKey(id: string, salt: string): string {
  return `${startOf(id)}${salt.slice(0, 16)}.snapshot`;
}

export function ownerKey(clusterId: string): string {
  return `${clusterId}/owner.json`;
}

/** Undefined for an object that is no part of a backup. */
export function backupIdIn(key: string): string | undefined {
  const [, name] =
    /\/([^.]*)\.(?:json|[0-9a-f]{16}\.snapshot)$/.exec(key) ?? [];
  const id = backupIdSchema.safeParse(name).data;
  return id && key.startsWith(startOf(id)) ? id : undefined;
}
