import type { Options } from '@edge-cluster/backstage-plugin-edge-cluster-common';

export type Values = Record<string, unknown>;
export type AddonOffer = Options['addons'][number];
type ValueType = AddonOffer['valueTypes'][string];

export interface ChosenAddon {
  name: string;
  values?: Values;
}

export function isGroup(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whether reading the text as a number has lost something, as when the version 1.10 becomes 1.1. */
function isAlteredNumber(value: unknown, text: string): boolean {
  return typeof value === 'number' && String(value) !== text.trim();
}

/**
 * Reads what a user typed for a value whose default has this type. A text is kept as typed.
 * For any other type, or none, JSON is read as JSON and all else as text, so no input is wrong.
 */
export function parseValue(text: string, type?: ValueType): unknown {
  if (text.trim() === '') {
    return undefined;
  }
  if (type === 'string') {
    return text;
  }
  try {
    const value: unknown = JSON.parse(text);
    const isMeant =
      type === 'number' && Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER;
    return isAlteredNumber(value, text) && !isMeant ? text : value;
  } catch {
    return text;
  }
}

/** Text that `parseValue` reads as this value. */
export function formatValue(value: unknown, type?: ValueType): string {
  if (value === undefined) {
    return '';
  }
  return typeof value === 'string' &&
    (type === 'string' || parseValue(value, type) === value)
    ? value
    : JSON.stringify(value);
}

/** The message under `fields.addons` that says how `parseValue` reads this text. */
export function readingOf(
  text: string,
  type?: ValueType,
): 'unset' | 'text' | 'number' | 'json' | 'unexpectedText' {
  switch (typeof parseValue(text, type)) {
    case 'undefined':
      return 'unset';
    case 'string':
      return type && type !== 'string' ? 'unexpectedText' : 'text';
    case 'number':
      return 'number';
    default:
      return 'json';
  }
}

export function valueAt(values: unknown, path: string[]): unknown {
  return path.reduce(
    (group, key) =>
      isGroup(group) ? new Map(Object.entries(group)).get(key) : undefined,
    values,
  );
}

/** A copy with the value set, or removed if it is undefined. A group that is left empty is removed too. */
export function withValueAt(
  values: unknown,
  [key, ...rest]: string[],
  value: unknown,
): Values | undefined {
  const child =
    rest.length > 0 ? withValueAt(valueAt(values, [key]), rest, value) : value;
  const entries = Object.entries({
    ...(isGroup(values) && values),
    [key]: child,
  }).filter(([, kept]) => kept !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** An open path covers the paths below it, so those need no field of their own. */
export function outermostPaths(paths: string[]): string[] {
  return [...new Set(paths)].filter(
    path => !paths.some(other => path.startsWith(`${other}.`)),
  );
}

/** Drops the values that are not at an open path, since the backend refuses them. */
export function openValuesOf(
  values: Values | undefined,
  paths: string[],
): Values | undefined {
  return paths
    .map(path => path.split('.'))
    .reduce<Values | undefined>(
      (open, path) => withValueAt(open, path, valueAt(values, path)),
      undefined,
    );
}
