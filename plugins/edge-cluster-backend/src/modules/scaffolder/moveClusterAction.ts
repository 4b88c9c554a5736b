import type { TemplateAction } from '@backstage/plugin-scaffolder-node';
import type { ActionServices } from './ActionRun';
import { defineAction } from './defineAction';
import { moveExamples } from './examples';
import { runOperation } from './runOperation';
import { moveInputSchema, operationOutputSchema } from './schemas';

export function moveClusterAction(services: ActionServices): TemplateAction {
  return defineAction(services, {
    id: 'edgeCluster:move',
    description:
      'Moves a cluster to another host, with its data and its identity, and waits until it is Ready there. Its API is down meanwhile.',
    examples: moveExamples,
    input: moveInputSchema,
    output: operationOutputSchema,
    perform: (run, { name, host, acceptLoss, wait }) =>
      runOperation(run, {
        verb: 'move',
        subject: host,
        wait,
        send: options =>
          services.api.moveCluster(name, { host }, { ...options, acceptLoss }),
      }),
  });
}
