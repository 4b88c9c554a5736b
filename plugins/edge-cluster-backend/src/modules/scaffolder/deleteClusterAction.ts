import type { TemplateAction } from '@backstage/plugin-scaffolder-node';
import type { ActionRun, ActionServices } from './ActionRun';
import { unlessMissing } from './apiErrors';
import { defineAction, toOutput } from './defineAction';
import { dryRunOutput } from './dryRunOutput';
import { deleteExamples } from './examples';
import { logSafetyBackup } from './logSafetyBackup';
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

export function deleteClusterAction(services: ActionServices): TemplateAction {
  const { api } = services;
  return defineAction(services, {
    id: 'edgeCluster:delete',
    description:
      'Deletes a cluster with all its data, and waits until it and its entity are gone. A last backup is taken first, where that can be done. A missing cluster counts as deleted.',
    examples: deleteExamples,
    input: deleteInputSchema,
    output: deleteOutputSchema,
    async perform(run, { name, skipBackup, wait }) {
      if (run.ctx.isDryRun) {
        const cluster = await run.call(options =>
          unlessMissing(
            api.deleteCluster(name, { ...options, skipBackup, dryRun: true }),
          ),
        );
        const safetyBackup = cluster?.safetyBackup;
        logSafetyBackup(run, safetyBackup);
        return { ...dryRunOutput(run, 'delete', cluster), safetyBackup };
      }
      const target: DeleteOutput = { ...(await pinTarget(run)) };
      const { id } = target;
      if (id) {
        const cluster = await run.call(options =>
          unlessMissing(
            api.deleteCluster(name, { ...options, skipBackup, id }),
          ),
        );
        run.log(`Deleting cluster ${name}`);
        target.safetyBackup = cluster?.safetyBackup;
        logSafetyBackup(run, target.safetyBackup);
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
}
