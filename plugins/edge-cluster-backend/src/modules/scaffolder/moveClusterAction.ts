import { type Action, defineAction } from './defineAction';
import { runOperation } from './runOperation';
import { moveInputSchema, operationOutputSchema } from './schemas';

export const moveClusterAction: Action = defineAction({
  id: 'edgeCluster:move',
  description:
    'Moves a cluster to another host, with its data and its identity, and waits until it is Ready there. Its API is down meanwhile.',
  input: moveInputSchema,
  output: operationOutputSchema,
  perform: (run, { name, host, acceptLoss, wait }) =>
    runOperation(run, {
      verb: 'move',
      subject: host,
      wait,
      send: options =>
        run.api.moveCluster(name, { host }, { ...options, acceptLoss }),
    }),
});
