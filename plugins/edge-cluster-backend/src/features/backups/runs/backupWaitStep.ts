import { changing, DONE } from '../../../engine/results';
import type { Step } from '../../../engine/Step';
import { isAsleep } from '../../../model/EdgeCluster';
import { upgradeWait } from './dueBackup';

/** Keeps a cluster from being Ready while its sleep or its upgrade waits for a backup. */
export const backupWaitStep: Step = {
  condition: 'BackupDone',
  transient: true,
  modes: ['Running'],
  needs: [],
  appliesTo: ({ status }) => !status.work,
  async run({ cluster, plan }) {
    if (isAsleep(cluster)) {
      return changing('BackingUp', 'Going to sleep once its backup is done.');
    }
    // The plan keeps the former version until the backup before an upgrade is done.
    return plan.spec.version === cluster.spec.version
      ? DONE
      : upgradeWait(cluster, new Date());
  },
};
