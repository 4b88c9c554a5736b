import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from './ActionRun';

/** Says whether a delete or a restore leaves a way back, as a warning if it does not. */
export function logSafetyBackup(
  run: ActionRun,
  safetyBackup: Cluster['safetyBackup'],
): void {
  if (safetyBackup?.planned) {
    run.log(safetyBackup.message);
  } else if (safetyBackup) {
    run.ctx.logger.warn(safetyBackup.message);
  }
}
