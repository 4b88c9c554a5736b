import { InputError } from '@backstage/errors';
import type { ActionRun } from './ActionRun';
import { createCluster } from './createClusterAction';
import { type Action, defineAction } from './defineAction';
import { dryRunOutput, isPretendedBackup } from './dryRun';
import { runOperation } from './runOperation';
import {
  restoreInputSchema,
  restoreOutputSchema,
  type ActionOutput,
} from './schemas';

/** Brings back a deleted cluster. It gives undefined if the cluster exists. */
async function recover(
  run: ActionRun,
  id: string,
  { wait, acceptLoss }: { wait: boolean; acceptLoss?: boolean },
): Promise<ActionOutput | undefined> {
  // A step that runs again finds the recovered cluster, and must not restore it in place.
  const isDeleted = await run.ctx.checkpoint({
    key: `deleted.${run.name}.${id}`,
    fn: async () => !(await run.findCluster()),
  });
  if (!isDeleted) {
    return undefined;
  }
  const { cluster: name, owner } = await run.call(options =>
    run.api.getBackup(id, options),
  );
  if (name !== run.name) {
    throw new InputError(`Backup ${id} is of ${name}, not of ${run.name}`);
  }
  run.log(`Cluster ${name} was deleted, and is brought back from ${id}`);
  const fromBackup = { id, keepIdentity: true };
  return createCluster(run, { name, owner, fromBackup, acceptLoss }, { wait });
}

export const restoreClusterAction: Action = defineAction({
  id: 'edgeCluster:restore',
  description:
    "Replaces a cluster's data with one of its own backups, and waits until it is Ready again. The present data is backed up first, where that can be done. Every kubeconfig and join token is revoked.",
  input: restoreInputSchema,
  output: restoreOutputSchema,
  async perform(
    run,
    { name, backupId, recoverIfDeleted, skipBackup, acceptLoss, wait },
  ) {
    if (isPretendedBackup(run, backupId)) {
      return dryRunOutput(run, 'restore', await run.findCluster());
    }
    const recovered =
      recoverIfDeleted && (await recover(run, backupId, { wait, acceptLoss }));
    if (recovered) {
      return recovered;
    }
    return runOperation(run, {
      verb: 'restore',
      subject: backupId,
      wait,
      send: options =>
        run.api.restoreCluster(
          name,
          { backupId },
          { ...options, skipBackup, acceptLoss },
        ),
    });
  },
});
