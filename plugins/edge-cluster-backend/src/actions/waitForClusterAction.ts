import type { TemplateAction } from '@backstage/plugin-scaffolder-node';
import type { ActionServices } from './ActionRun';
import { defineAction, toOutput } from './defineAction';
import { describeSchema } from './describeSchema';
import { dryRunOutput } from './dryRunOutput';
import { waitExamples } from './examples';
import { waitInputSchema } from './schemas';
import { waitForEntity } from './waitForEntity';
import { expectCluster, waitUntilReady } from './waitUntilReady';

export function waitForClusterAction(services: ActionServices): TemplateAction {
  return defineAction(services, {
    id: 'edgeCluster:wait',
    description: 'Waits until a cluster is Ready and in the catalog.',
    examples: waitExamples,
    input: waitInputSchema,
    shownInput: describeSchema(waitInputSchema),
    async perform(run) {
      if (run.ctx.isDryRun) {
        return dryRunOutput(run, 'wait for', await run.findCluster());
      }
      const ready = await waitUntilReady(run, await expectCluster(run));
      await waitForEntity(run, ready.id);
      return toOutput(ready);
    },
  });
}
