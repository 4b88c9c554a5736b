import { randomBytes } from 'node:crypto';

/** A backup's id starts with its cluster's id, so the backup is found without a search and never mistaken for another cluster's. */
export function newBackupId(clusterId: string, now: Date): string {
  const time = now.toISOString().replace(/\D/g, '').slice(0, 14);
  return `${clusterId}-${time}-${randomBytes(3).toString('hex')}`;
}

export function clusterIdOf(backupId: string): string {
  return backupId.split('-')[0];
}
