import { ConflictError } from '@backstage/errors';
import { lossesOf } from '@edge-cluster/backstage-plugin-edge-cluster-common';

/** A refusal for losses, for callers that see only an error's text. Undefined for any other error. */
export function lossRefusal(error: unknown): ConflictError | undefined {
  const lines = lossesOf(error)?.map(
    ({ kind, name, message }) => `- ${kind} ${name}: ${message}`,
  );
  return (
    lines &&
    new ConflictError(
      [
        'Nothing was changed, since the request would cause these losses:',
        ...lines,
        'To go ahead, set the input acceptLoss to true.',
      ].join('\n'),
    )
  );
}
