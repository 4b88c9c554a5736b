import { createHash } from 'node:crypto';
import type { TemplateAction } from '@backstage/plugin-scaffolder-node';
import type { ActionServices } from './ActionRun';
import { unlessMissing } from './apiErrors';
import { defineAction, toOutput } from './defineAction';
import { describeSchema } from './describeSchema';
import { dryRunOutput } from './dryRunOutput';
import { updateExamples } from './examples';
import { updateFieldsSchema, updateInputSchema } from './schemas';
import { stallOf } from './waiting/stalls';
import { waitUntilSettled } from './waiting/waitUntilSettled';

export function updateClusterAction(services: ActionServices): TemplateAction {
  const { api } = services;
  return defineAction(services, {
    id: 'edgeCluster:update',
    description:
      'Changes the given fields of a cluster, and waits until it is Ready again, or Sleeping if it is to sleep. A null resets a field.',
    examples: updateExamples,
    input: updateInputSchema,
    shownInput: describeSchema(updateFieldsSchema, { nullable: true }),
    async perform(run, { name, wait, timeout, acceptLoss, ...patch }) {
      if (run.ctx.isDryRun) {
        const cluster = await run.call(options =>
          unlessMissing(
            api.updateCluster(name, patch, {
              ...options,
              acceptLoss,
              dryRun: true,
            }),
          ),
        );
        return dryRunOutput(run, 'update', cluster);
      }
      // The rounds of a step with `each` share their checkpoints.
      const digest = createHash('sha256').update(JSON.stringify(patch));
      const { target, output } = await run.ctx.checkpoint({
        key: `update.${name}.${digest.digest('hex')}`,
        fn: async () => {
          const cluster = await run.call(options =>
            api.updateCluster(name, patch, { ...options, acceptLoss }),
          );
          const { id, host, generation } = cluster;
          // The answer to a write has the status from before the controller saw it.
          const earlierStall = stallOf(cluster);
          return {
            target: { id, host, generation, earlierStall },
            output: toOutput(cluster),
          };
        },
      });
      run.log(`Requested generation ${target.generation} of cluster ${name}`);
      return wait ? toOutput(await waitUntilSettled(run, target)) : output;
    },
  });
}
