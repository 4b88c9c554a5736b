import type {
  Backup,
  Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

export type BackupAction = 'restore' | 'clone' | 'delete';

export interface BackupDialogProps {
  cluster: Cluster;
  backup: Backup;
  onClose(): void;
}
