import { InputError } from '@backstage/errors';
import { z } from 'zod';

const MOST_PROBLEMS_SHOWN = 10;

const DEEPEST_NESTING = 32;

/** What zod would not see: it drops a key named `__proto__` without a word, and never looks inside free-form values. */
function hiddenProblems(value: unknown, path: string[]): string[] {
  if (typeof value !== 'object' || value === null) {
    return [];
  }
  if (path.length > DEEPEST_NESTING) {
    return [
      `${path.join('.')}: must not be nested over ${DEEPEST_NESTING} deep`,
    ];
  }
  return Object.entries(value).flatMap(([key, child]) =>
    key === '__proto__'
      ? [`${[...path, key].join('.')}: is not allowed as a key`]
      : hiddenProblems(child, [...path, key]),
  );
}

function describeIssue(issue: z.core.$ZodIssue, subject: string): string[] {
  const path = issue.path.map(String);
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map(
      key => `${[...path, key].join('.')}: is not a known field`,
    );
  }
  const message =
    issue.code === 'invalid_key' ? issue.issues[0].message : issue.message;
  return [`${path.join('.') || subject}: ${message}`];
}

/**
 * Parses `input`, or throws an `InputError` that names each bad field and its rule.
 * `subject` is what to call the input as a whole.
 * @public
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
  const problems =
    result.error?.issues.flatMap(issue => describeIssue(issue, subject)) ??
    hidden;
  throw new InputError(
    `Invalid ${subject}. ${problems.slice(0, MOST_PROBLEMS_SHOWN).join('; ')}`,
  );
}
