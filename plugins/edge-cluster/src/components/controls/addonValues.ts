import { parse, stringify } from 'yaml';
import {
  isAlteredNumber,
  valueAt,
  type Values,
  withValueAt,
} from '../fields/addonValues';

/** What the user has typed for an add-on, by dotted path. A path that is absent has not been touched. */
export type ValueEdits = ReadonlyMap<string, string>;

/** A path opens all that is below it, so those below another need no field. */
export function outermostPaths(paths: string[]): string[] {
  return [...new Set(paths)].filter(
    path => !paths.some(other => path.startsWith(`${other}.`)),
  );
}

export function textAt(values: Values | undefined, path: string): string {
  const value = valueAt(values, path.split('.'));
  return value === undefined
    ? ''
    : stringify(value, { lineWidth: 0 }).trimEnd();
}

/** Undefined for text that is not YAML. Blank text gives no value, which leaves the platform team's. */
export function readValue(text: string): { value?: unknown } | undefined {
  if (text.trim() === '') {
    return {};
  }
  try {
    const value = parse(text, { logLevel: 'error' });
    if (isAlteredNumber(value, text)) {
      return { value: text.trim() };
    }
    // A text that starts with # is all comment, which is not what its writer meant.
    return value === null && text.trim().startsWith('#')
      ? undefined
      : { value };
  } catch {
    return undefined;
  }
}

/** An add-on's open values after the edits. Any others are dropped, since the backend refuses them. */
export function editedValues(
  stored: Values | undefined,
  paths: string[],
  edits: ValueEdits | undefined,
): Values | undefined {
  return paths.reduce<Values | undefined>((values, path) => {
    const text = edits?.get(path);
    const value =
      text === undefined
        ? valueAt(stored, path.split('.'))
        : readValue(text)?.value;
    return value === undefined
      ? values
      : withValueAt(values, path.split('.'), value);
  }, undefined);
}
