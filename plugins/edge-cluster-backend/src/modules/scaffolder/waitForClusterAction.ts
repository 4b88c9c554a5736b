import type { TemplateAction } from '@backstage/plugin-scaffolder-node';
import type { ActionServices } from './ActionRun';
import { defineAction, toOutput } from './defineAction';
import { dryRunOutput } from './dryRunOutput';
import { waitExamples } from './examples';
import { waitInputSchema } from './schemas';
import { stallOf } from './waiting/stalls';
import { waitForEntity } from './waiting/waitForEntity';
import { expectCluster, waitUntilSettled } from './waiting/waitUntilSettled';

export function waitForClusterAction(services: ActionServices): TemplateAction {
  return defineAction(services, {
    id: 'edgeCluster:wait',
    description:
      'Waits until a cluster is in the catalog and Ready, or Sleeping if it is to sleep.',
    examples: waitExamples,
    input: waitInputSchema,
    async perform(run) {
      if (run.ctx.isDryRun) {
        return dryRunOutput(run, 'wait for', await run.findCluster());
      }
      const cluster = await expectCluster(run);
      // An earlier step may have just sent what mends a Degraded cluster.
      const earlierStall =
        cluster.status.phase === 'Failed' ? undefined : stallOf(cluster);
      const settled = await waitUntilSettled(run, { ...cluster, earlierStall });
      await waitForEntity(run, settled.id);
      return toOutput(settled);
    },
  });
}
