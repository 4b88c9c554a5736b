import { ConflictError } from '@backstage/errors';
import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { CronTime } from 'cron';
import type { Settings } from '../config/readSettings';
import { errorMessage } from '../util/errorMessage';
import { sameJson } from '../util/json';
import type { EdgeCluster } from './EdgeCluster';
import { invalid } from './invalid';
import { isOlder, minorOf } from './versions';

const NO_STORE =
  'the platform team has set up no store for backups (edgeCluster.backups)';

export function noStore(): ConflictError {
  return new ConflictError(`This is not possible, since ${NO_STORE}`);
}

/** Throws if the schedule is none. */
export function nextRun(schedule: string, after: Date): Date {
  const fields = schedule.trim().split(/\s+/);
  try {
    if (fields.length !== 5) {
      throw new Error(`it has ${fields.length}`);
    }
    return new CronTime(fields.join(' '), 'UTC')
      .getNextDateFrom(after, 'UTC')
      .toJSDate();
  } catch (error) {
    const [cause] = errorMessage(error).split('\n');
    throw invalid(
      'backup.schedule',
      `must be five cron fields that name a time, such as 0 3 * * * (${
        cause.startsWith('Something went wrong') ? 'it never comes' : cause
      })`,
    );
  }
}

/** For what a request asks. A running cluster whose store has gone is not stalled for it: its backups fail. */
export function assertBackupsPossible(
  { backup, fromBackup, storage }: ClusterSpec,
  { backups }: Settings,
  before?: ClusterSpec,
): void {
  if (
    backup?.schedule !== undefined &&
    backup.schedule !== before?.backup?.schedule
  ) {
    nextRun(backup.schedule, new Date());
    if (!backups) {
      throw invalid('backup.schedule', `cannot be set, since ${NO_STORE}`);
    }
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
  const [oldest = source.version] = settings.distributions[
    source.distribution
  ].versions
    .map(({ version }) => version)
    .filter(version => canRunDataOf(version, source.version))
    .sort((a, b) => (isOlder(a, b) ? -1 : 1));
  return oldest;
}

/** Throws unless a cluster of this spec can run on the data of one that had the other. */
export function assertFitsBackup(spec: ClusterSpec, source: ClusterSpec): void {
  for (const field of ['distribution', 'network'] as const) {
    if (!sameJson(spec[field], source[field])) {
      throw invalid(
        field,
        `must be the backup's, ${JSON.stringify(source[field])}`,
      );
    }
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
