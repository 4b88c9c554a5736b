import { InputError } from '@backstage/errors';
import { z } from 'zod';
import type { FieldError } from './fieldErrors';

const MAX_PROBLEMS_SHOWN = 10;

const MAX_NESTING_DEPTH = 32;

/** Finds what zod misses: zod silently drops a key named `__proto__`, and never looks inside free-form values. */
function hiddenProblems(value: unknown, path: string[]): FieldError[] {
  if (typeof value !== 'object' || value === null) {
    return [];
  }
  if (path.length > MAX_NESTING_DEPTH) {
    return problem(path, `must not be nested over ${MAX_NESTING_DEPTH} deep`);
  }
  return Object.entries(value).flatMap(([key, child]) =>
    key === '__proto__'
      ? problem([...path, key], 'is not allowed as a key')
      : hiddenProblems(child, [...path, key]),
  );
}

function problem(path: PropertyKey[], message: string): FieldError[] {
  return [{ path: path.map(String).join('.'), message }];
}

function describeIssue(issue: z.core.$ZodIssue): FieldError[] {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.flatMap(key =>
      problem([...issue.path, key], 'is not a known field'),
    );
  }
  const { message } = issue.code === 'invalid_key' ? issue.issues[0] : issue;
  return problem(issue.path, message);
}

/**
 * Parses `input`, or throws an `InputError` that names each bad field and its rule.
 * `subject` is what to call the input as a whole.
 * @internal
 */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  subject: string,
): z.output<Schema> {
  const result = schema.safeParse(input, {
    error: issue =>
      issue.code === 'invalid_type' && issue.input === undefined
        ? 'is required'
        : undefined,
  });
  const hidden = hiddenProblems(input, []);
  if (result.success && hidden.length === 0) {
    return result.data;
  }
  const problems = result.error?.issues.flatMap(describeIssue) ?? hidden;
  const fields = problems.slice(0, MAX_PROBLEMS_SHOWN);
  const text = fields
    .map(({ path, message }) => `${path || subject}: ${message}`)
    .join('; ');
  throw Object.assign(new InputError(`Invalid ${subject}. ${text}`), {
    fields,
  });
}
