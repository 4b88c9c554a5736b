import type { JsonObject, JsonValue } from '@backstage/types';

function isObject(value: JsonValue | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isBlank(value: JsonValue | undefined): boolean {
  return isObject(value)
    ? Object.keys(value).length === 0
    : value === undefined || value === '';
}

/** Leaves out the empty strings and objects that a form sends for untouched fields. */
export function dropBlanks(input: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(input)
      .map(([key, value]): [string, JsonValue | undefined] => [
        key,
        // An empty string is a real value for a label.
        isObject(value) && key !== 'labels' ? dropBlanks(value) : value,
      ])
      .filter(([, value]) => !isBlank(value)),
  );
}
