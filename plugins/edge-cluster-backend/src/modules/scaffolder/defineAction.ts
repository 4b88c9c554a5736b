import type { TemplateAction } from '@backstage/plugin-scaffolder-node';
import type { JsonObject } from '@backstage/types';
import {
  parseInput,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { z } from 'zod';
import { ActionRun, type ActionServices } from './ActionRun';
import { dropStackUnlessBug } from './apiErrors';
import { describeSchema } from './describeSchema';
import { dropBlanks } from './dropBlanks';
import { examplesOf } from './examples';
import { outputSchema, type ActionOutput } from './schemas';

export type Action = (services: ActionServices) => TemplateAction;

interface Definition<Input, Output> {
  id: string;
  description: string;
  input: z.ZodObject & z.ZodType<Input>;
  /** What the scaffolder shows of the input, if that is not `input` itself. */
  shownInput?: JsonObject;
  /** For an action with more than the standard outputs. */
  output?: z.ZodObject & z.ZodType<Output>;
  perform(run: ActionRun, input: Input): Promise<NoInfer<Output>>;
}

export function toOutput(cluster: Cluster): ActionOutput {
  const { name, id, entityRef, status } = cluster;
  return {
    name,
    id,
    entityRef,
    endpoint: status.endpoint,
    phase: status.phase,
  };
}

/** Builds an action by hand, because `createTemplateAction` takes only zod 3 schemas. */
export function defineAction<
  Input extends { name: string; timeout: string },
  Output extends ActionOutput = ActionOutput,
>(definition: Definition<Input, Output>): Action {
  const { id, description } = definition;
  return services => ({
    id,
    description,
    examples: examplesOf(id),
    supportsDryRun: true,
    schema: {
      input: definition.shownInput ?? describeSchema(definition.input),
      output: describeSchema(definition.output ?? outputSchema),
    },
    async handler(ctx): Promise<void> {
      try {
        const input = parseInput(
          definition.input,
          dropBlanks(ctx.input),
          `input to ${id}`,
        );
        const run = new ActionRun(services, ctx, input);
        const output = await definition.perform(run, input);
        for (const [key, value] of Object.entries(output)) {
          if (value !== undefined) {
            ctx.output(key, value);
          }
        }
      } catch (error) {
        dropStackUnlessBug(error);
        throw error;
      }
    },
  });
}
