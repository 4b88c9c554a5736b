import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from './ActionRun';
import { toOutput } from './defineAction';
import type { ActionOutput } from './schemas';

/** Ends a dry run. A missing cluster is no error there: an earlier step may only have pretended to create it. */
export function dryRunOutput(
  run: ActionRun,
  verb: string,
  cluster: Cluster | undefined,
): ActionOutput {
  if (!cluster) {
    run.ctx.logger.warn(`There is no cluster ${run.name} to ${verb} now`);
    return { name: run.name };
  }
  run.log(`Would ${verb} cluster ${run.name}`);
  return toOutput(cluster);
}

/** What a dry run gives as a backup's id, so that later steps have a valid one. */
export const PRETENDED_BACKUP_ID = '000000000000-00000000000000-000000';

/** Whether an earlier step of a dry run only pretended to take this backup, so that the API would not find it. */
export function isPretendedBackup(
  run: ActionRun,
  id: string | undefined,
): boolean {
  return Boolean(run.ctx.isDryRun) && id === PRETENDED_BACKUP_ID;
}
