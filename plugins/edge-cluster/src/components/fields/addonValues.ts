export type Values = Record<string, unknown>;

function isGroup(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whether reading the text as a number has lost something, as when the version 1.10 becomes 1.1. */
export function isAlteredNumber(value: unknown, text: string): boolean {
  return typeof value === 'number' && String(value) !== text.trim();
}

/** Helm tells 2 from "2". JSON is read as JSON and all else as text, so no input is wrong. */
export function parseValue(text: string): unknown {
  if (text === '') {
    return undefined;
  }
  try {
    const value: unknown = JSON.parse(text);
    return isAlteredNumber(value, text) ? text : value;
  } catch {
    return text;
  }
}

/** Text that `parseValue` reads as this value. */
export function formatValue(value: unknown): string {
  if (value === undefined) {
    return '';
  }
  return typeof value === 'string' && parseValue(value) === value
    ? value
    : JSON.stringify(value);
}

export function valueAt(values: unknown, path: string[]): unknown {
  return path.reduce(
    (group, key) =>
      isGroup(group) ? new Map(Object.entries(group)).get(key) : undefined,
    values,
  );
}

/** A copy with the value set, or removed if it is undefined. A group that is left empty goes too. */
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
