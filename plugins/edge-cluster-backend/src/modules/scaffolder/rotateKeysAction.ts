import { type Action, defineAction } from './defineAction';
import { runOperation } from './runOperation';
import { operationOutputSchema, rotateKeysInputSchema } from './schemas';

export const rotateKeysAction: Action = defineAction({
  id: 'edgeCluster:rotateKeys',
  description:
    "Replaces a cluster's client CA and service-account key, and waits until it is Ready again. Every earlier certificate and token fails, and devices must enrol again. Its API is down meanwhile.",
  input: rotateKeysInputSchema,
  output: operationOutputSchema,
  perform: (run, { name, acceptLoss, wait }) =>
    runOperation(run, {
      verb: 'rotate the keys of',
      subject: 'keys',
      wait,
      send: options => run.api.rotateKeys(name, { ...options, acceptLoss }),
    }),
});
