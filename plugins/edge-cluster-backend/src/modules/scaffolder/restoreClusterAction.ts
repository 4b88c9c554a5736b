import type { TemplateAction } from '@backstage/plugin-scaffolder-node';
import type { ActionServices } from './ActionRun';
import { defineAction } from './defineAction';
import { describeSchema } from './describeSchema';
import { dryRunOutput } from './dryRunOutput';
import { restoreExamples } from './examples';
import { isPretendedBackup } from './pretendedBackup';
import { runOperation } from './runOperation';
import { restoreInputSchema, restoreOutputSchema } from './schemas';

export function restoreClusterAction(services: ActionServices): TemplateAction {
  return defineAction(services, {
    id: 'edgeCluster:restore',
    description:
      "Replaces a cluster's data with one of its own backups, and waits until it is Ready again. The present data is backed up first, where that can be done. Every kubeconfig and join token is revoked.",
    examples: restoreExamples,
    input: restoreInputSchema,
    shownInput: describeSchema(restoreInputSchema),
    output: restoreOutputSchema,
    async perform(run, { name, backupId, skipBackup, wait }) {
      if (isPretendedBackup(run, backupId)) {
        return dryRunOutput(run, 'restore', await run.findCluster());
      }
      return runOperation(run, {
        verb: 'restore',
        subject: backupId,
        wait,
        send: options =>
          services.api.restoreCluster(
            name,
            { backupId },
            { ...options, skipBackup },
          ),
      });
    },
  });
}
