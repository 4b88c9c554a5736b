import type { BACKUP_ROUTES } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Handlers } from '../../api/routing/Handlers';
import type { BackupService } from './BackupService';
import type { OperationService } from './OperationService';

interface Services {
  backups: BackupService;
  operations: OperationService;
}

export function backupHandlers({
  backups,
  operations,
}: Services): Handlers<typeof BACKUP_ROUTES> {
  return {
    createBackup: ({ caller, name, options }) =>
      backups.create(caller, name, options),
    listBackups: ({ caller, query }) => backups.list(caller, query),
    listDeletedClusters: ({ caller, query }) =>
      backups.listDeleted(caller, query),
    getBackup: ({ caller, id }) => backups.get(caller, id),
    deleteBackup: ({ caller, id }) => backups.delete(caller, id),
    restoreCluster: ({ caller, name, body, options }) =>
      operations.restore(caller, name, body, options),
    moveCluster: ({ caller, name, body, options }) =>
      operations.move(caller, name, body, options),
  };
}
