import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from './ActionRun';
import { type Action, defineAction, toOutput } from './defineAction';
import { dryRunOutput } from './dryRun';
import {
  deleteInputSchema,
  deleteOutputSchema,
  type ActionOutput,
  type DeleteOutput,
} from './schemas';
import { waitForEntityToLeave } from './waiting/waitForEntity';

/** Records the cluster's id first, so that a rerun does not delete a newer cluster of the same name. */
function pinTarget(run: ActionRun): Promise<ActionOutput> {
  return run.ctx.checkpoint({
    key: `delete.${run.name}`,
    fn: async () => {
      const cluster = await run.findCluster();
      return cluster ? toOutput(cluster) : { name: run.name };
    },
  });
}

async function waitUntilGone(run: ActionRun, id: string): Promise<void> {
  for (; ; await run.pause()) {
    const cluster = await run.findCluster();
    if (cluster?.id !== id) {
      return;
    }
    run.waitingOn(cluster.status.message);
  }
}

export const deleteClusterAction: Action = defineAction({
  id: 'edgeCluster:delete',
  description:
    'Deletes a cluster with all its data, and waits until it and its entity are gone. A last backup is taken first, where that can be done. A missing cluster counts as deleted.',
  input: deleteInputSchema,
  output: deleteOutputSchema,
  async perform(run, { name, skipBackup, wait }) {
    const send = (target: {
      id?: string;
      dryRun?: boolean;
    }): Promise<Cluster | undefined> =>
      run.callIfFound(options =>
        run.api.deleteCluster(name, { ...options, ...target, skipBackup }),
      );
    if (run.ctx.isDryRun) {
      const cluster = await send({ dryRun: true });
      const safetyBackup = cluster?.safetyBackup;
      run.logSafetyBackup(safetyBackup);
      return { ...dryRunOutput(run, 'delete', cluster), safetyBackup };
    }
    const target: DeleteOutput = { ...(await pinTarget(run)) };
    const { id } = target;
    if (id) {
      target.safetyBackup = (await send({ id }))?.safetyBackup;
      run.log(`Deleting cluster ${name}`);
      run.logSafetyBackup(target.safetyBackup);
      if (!wait) {
        return { ...target, phase: 'Deleting' };
      }
      await waitUntilGone(run, id);
    }
    // With no id to go by, an entity of that name may be a newer cluster's.
    if (wait && (id || !(await run.findCluster()))) {
      await waitForEntityToLeave(run, id);
    }
    run.log(id ? `Cluster ${name} is gone` : `There is no cluster ${name}`);
    return { ...target, phase: 'Deleted' };
  },
});
