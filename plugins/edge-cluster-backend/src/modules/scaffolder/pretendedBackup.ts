import type { ActionRun } from './ActionRun';

/** What a dry run gives as a backup's id, so that later steps have a valid one. */
export const PRETENDED_BACKUP_ID = '000000000000-00000000000000-000000';

/** Whether an earlier step of a dry run only pretended to take this backup, so that the API would not find it. */
export function isPretendedBackup(
  run: ActionRun,
  id: string | undefined,
): boolean {
  return Boolean(run.ctx.isDryRun) && id === PRETENDED_BACKUP_ID;
}
