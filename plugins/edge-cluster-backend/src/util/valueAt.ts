import { isRecord } from './json';

/** What a dotted path such as `service.type` leads to, if anything. */
export function valueAt(root: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce(
      (value, key) =>
        isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined,
      root,
    );
}
