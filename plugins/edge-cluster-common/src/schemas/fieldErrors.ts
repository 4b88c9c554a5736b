import { InputError, isError } from '@backstage/errors';
import { z } from 'zod';

const fieldErrorSchema = z.object({ path: z.string(), message: z.string() });

/** Why one field of a request was refused. @public */
export interface FieldError {
  /** Dotted, such as `workers.count` or `addons.0.name`. Empty for the request as a whole. */
  path: string;
  message: string;
}

/** Marks a refusal as being about one field, so that a form can show it there. @internal */
export function atField(
  path: string,
  error: Error,
  message: string = error.message,
): Error {
  return Object.assign(error, { fields: [{ path, message }] });
}

/** Refuses one field in the same words as `parseInput`. `subject` is what to call the whole request. @internal */
export function invalidField(
  subject: string,
  path: string,
  rule: string,
): Error {
  return atField(
    path,
    new InputError(`Invalid ${subject}. ${path}: ${rule}`),
    rule,
  );
}

/** The fields that a call of the client, or `parseInput`, was refused for. Empty for any other error. @public */
export function fieldErrorsOf(error: unknown): FieldError[] {
  // A ResponseError has the backend's error as its cause.
  const refusal = isError(error) && isError(error.cause) ? error.cause : error;
  return (
    z.object({ fields: z.array(fieldErrorSchema) }).safeParse(refusal).data
      ?.fields ?? []
  );
}
