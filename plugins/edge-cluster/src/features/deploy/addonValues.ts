import {
  parseValue,
  valueAt,
  type Values,
  type ValueType,
  withValueAt,
} from './formAddonValues';

/** What the user has typed for an add-on, by dotted path. A path that is absent has not been touched. */
export type ValueEdits = ReadonlyMap<string, string>;

/** A path opens all that is below it, so those below another need no field. */
export function outermostPaths(paths: string[]): string[] {
  return [...new Set(paths)].filter(
    path => !paths.some(other => path.startsWith(`${other}.`)),
  );
}

/** An add-on's open values after the edits. Any others are dropped, since the backend refuses them. */
export function editedValues(
  stored: Values | undefined,
  offer: { openValues: string[]; valueTypes: Record<string, ValueType> },
  edits: ValueEdits | undefined,
): Values | undefined {
  return outermostPaths(offer.openValues).reduce<Values | undefined>(
    (values, path) => {
      const text = edits?.get(path);
      const value =
        text === undefined
          ? valueAt(stored, path.split('.'))
          : parseValue(text, offer.valueTypes[path]);
      return value === undefined
        ? values
        : withValueAt(values, path.split('.'), value);
    },
    undefined,
  );
}
