import { ConflictError } from '@backstage/errors';
import {
  BackupReason,
  Cluster,
  ClusterSpec,
  NO_SCHEDULE,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import { hashOf, sameJson } from '../util/json';
import { clusterId, EdgeCluster, isAsleep } from './EdgeCluster';
import { invalid } from './invalid';
import { skipsLastBackup } from './operations';
import { nextRun } from './schedule';
import { isOlder, minorOf } from './versions';

const NO_STORE =
  'the platform team has set up no store for backups (edgeCluster.backups)';

export function noStore(): ConflictError {
  return new ConflictError(`This is not possible, since ${NO_STORE}`);
}

/** Throws for a schedule that names no time and is not `never`. */
export function assertSchedule({ backup }: Pick<ClusterSpec, 'backup'>): void {
  if (backup?.schedule !== undefined && backup.schedule !== NO_SCHEDULE) {
    nextRun(backup.schedule, new Date());
  }
}

export function hasVolume({ spec, status }: EdgeCluster): boolean {
  return !(status?.acceptedSpec ?? spec).storage?.ephemeral;
}

/** The cluster's own schedule, or else a daily one. The cluster's id picks the time, which spreads a fleet's backups over the day. */
export function scheduleOf(
  cluster: EdgeCluster,
  { backups }: Settings,
): string | undefined {
  const own = cluster.spec.backup?.schedule;
  if (own !== undefined) {
    return own === NO_SCHEDULE ? undefined : own;
  }
  if (!backups || !hasVolume(cluster)) {
    return undefined;
  }
  const minutes = parseInt(hashOf(clusterId(cluster)).slice(0, 8), 16);
  return `${minutes % 60} ${Math.floor(minutes / 60) % 24} * * *`;
}

/** Whether a backup with this reason is the last one of a cluster that is being deleted. */
export function isLastReason(reason: BackupReason): boolean {
  return reason === 'Delete' || reason === 'Expiry';
}

/** Whether backups of this reason are taken before data is destroyed. They lapse, and are outside `keep`. */
export function isSafetyReason(reason: BackupReason): boolean {
  return reason === 'Restore' || isLastReason(reason);
}

const BREAKAGES = new Map([
  ['NamespaceDeleted', 'its namespace has been deleted'],
  ['ForeignNamespace', 'its namespace is not its own'],
  ['IdentityLost', 'its identity Secret is gone'],
  ['IdentityReplaced', 'its identity Secret has been replaced'],
  ['DataLost', 'its datastore has lost its data'],
]);

/** Why the status says that no backup of the cluster can be taken, if it does. */
export function breakageOf(cluster: EdgeCluster): string | undefined {
  const { status } = cluster;
  // No steps run once a deletion has begun its last backup, so the conditions are out of date.
  if (!status || status.backups?.deletion) {
    return undefined;
  }
  // The syncer's condition may report the same of the pods' namespace, which no backup needs.
  const unmet = status.conditions.filter(
    each => each.status === 'False' && each.type !== 'SyncerReady',
  );
  const stall = status.conditions.find(
    each => each.type === 'Stalled' && each.status === 'True',
  );
  const isDatastoreDown =
    !isAsleep(cluster) &&
    status.datastore?.ready === 0 &&
    unmet.some(
      ({ type, reason }) =>
        type === 'DatastoreReady' && reason === stall?.reason,
    );
  return (
    unmet.map(({ reason }) => BREAKAGES.get(reason)).find(Boolean) ??
    (isDatastoreDown ? 'its datastore does not start' : undefined)
  );
}

export type SafetyBackup = NonNullable<Cluster['safetyBackup']>;

export function noBackupSince(cause: string): SafetyBackup {
  return { planned: false, message: `No backup is taken, since ${cause}.` };
}

/** Whether a restore, a delete or an expiry would back up the cluster's present data first. */
export function safetyBackupOf(
  cluster: EdgeCluster,
  { backups }: Settings,
  skip?: boolean,
): SafetyBackup {
  const { metadata, status } = cluster;
  if (!backups) {
    return noBackupSince(NO_STORE);
  }
  const planned = {
    planned: true,
    message: `A backup is taken first, and kept for ${backups.safetyRetention}. Workloads' volumes are not in it.`,
  };
  const { isDone, noBackup } = status?.backups?.deletion ?? {};
  if (isDone) {
    return noBackup ? { planned: false, message: noBackup } : planned;
  }
  if (skip || (metadata.deletionTimestamp && skipsLastBackup(cluster))) {
    return noBackupSince('skipBackup is set');
  }
  if (!status?.apiFirstUpAt) {
    return noBackupSince('the cluster has never been up');
  }
  if (
    status.work?.kind === 'restore' &&
    ['Stopping', 'Starting', 'Reverting'].includes(status.work.stage)
  ) {
    return noBackupSince('the cluster is in the middle of a restore');
  }
  const breakage = breakageOf(cluster);
  return breakage ? noBackupSince(breakage) : planned;
}

/** Checks only requests. A running cluster whose store has left the config is not stalled; its backups fail instead. */
export function assertBackupsPossible(
  { backup, fromBackup, storage }: ClusterSpec,
  { backups }: Settings,
  before?: ClusterSpec,
): void {
  const schedule = backup?.schedule ?? NO_SCHEDULE;
  const isNew = schedule !== before?.backup?.schedule;
  if (!backups && schedule !== NO_SCHEDULE && isNew) {
    throw invalid('backup.schedule', `cannot be set, since ${NO_STORE}`);
  }
  if (fromBackup && storage.ephemeral) {
    throw invalid('storage', 'cannot be ephemeral with fromBackup');
  }
}

function canRunDataOf(version: string, source: string): boolean {
  return !isOlder(version, source) && minorOf(version) <= minorOf(source) + 1;
}

/** The oldest version on offer that can run a backup's data, which is its own while that is on offer. */
export function versionFor(source: ClusterSpec, settings: Settings): string {
  const { versions } = settings.distributions[source.distribution];
  const [oldest = source.version] = versions
    .map(({ version }) => version)
    .filter(version => canRunDataOf(version, source.version))
    .sort((a, b) => (isOlder(a, b) ? -1 : 1));
  return oldest;
}

/** Throws unless a cluster with `spec` can run on the data of a cluster that had `source`. */
export function assertFitsBackup(spec: ClusterSpec, source: ClusterSpec): void {
  for (const field of ['distribution', 'network'] as const) {
    if (!sameJson(spec[field], source[field])) {
      const value = JSON.stringify(source[field]);
      throw invalid(field, `must be the backup's, ${value}`);
    }
  }
  if (Boolean(spec.workers.shared) !== Boolean(source.workers.shared)) {
    throw invalid(
      'workers.shared',
      source.workers.shared
        ? "must be true, since the backup is of a cluster with shared nodes. Its workloads then start at once, with the source's Secrets and with empty volumes."
        : 'cannot be true, since the backup is of a cluster without shared nodes',
    );
  }
  const next = minorOf(source.version) + 1;
  if (!canRunDataOf(spec.version, source.version)) {
    throw invalid(
      'version',
      `is ${spec.version}, but the backup's data can be run only by ${source.version} up to v1.${next}`,
    );
  }
}

/** The version that a cluster stays at until the backup for its upgrade is done, if it is waiting for one. */
export function heldVersion(
  { spec, status }: EdgeCluster,
  settings: Settings,
): string | undefined {
  const wanted = spec.version ?? status?.acceptedSpec?.version;
  const isHeld =
    settings.backups &&
    spec.backup?.beforeUpgrade !== false &&
    status?.apiFirstUpAt &&
    // An upgrade that is taken back needs no backup.
    isOlder(status.appliedVersion ?? '', wanted ?? '') &&
    wanted !== status.backups?.coversUpgradeTo;
  return isHeld ? status.appliedVersion : undefined;
}
