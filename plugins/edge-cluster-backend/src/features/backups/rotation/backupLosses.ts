import { holdingsOf, LossError } from '../../../api/assertNoLoss';
import type { FoundCluster } from '../../../api/ClusterDirectory';
import { ROTATED_AT_FILE } from '../../../pki/identity';
import type { BackupParts } from '../backupHandlers';
import type { OpenBackup } from '../store/BackupStore';
import { losesPasswords } from './keysAfterRotation';

/** Throws if devices must enrol again after a recovery from this backup, or a restore of the cluster `inPlace`, because of a later rotation. */
export async function assertBackupKeepsDevices(
  { access, backups }: Pick<BackupParts, 'access' | 'backups'>,
  backup: OpenBackup,
  name: string,
  inPlace?: FoundCluster,
): Promise<void> {
  if (backup.contents.spec.workers.shared) {
    return;
  }
  const loss = (message: string): LossError =>
    new LossError([{ kind: 'Device', name, message }]);
  const keys = await backups.keptKeys(backup, inPlace);
  if (!keys) {
    throw loss(
      `No backup of ${name} has the keys of its last rotation. It would get new ones, and any devices must enrol again.`,
    );
  }
  if (losesPasswords(backup, keys[ROTATED_AT_FILE])) {
    const holdings = inPlace && (await holdingsOf(access, inPlace));
    if (holdings?.devices.length !== 0) {
      throw loss(
        `The backup's node passwords are from before the keys of ${name} were rotated. Any devices would lose their Nodes, and must enrol again.`,
      );
    }
  }
}
