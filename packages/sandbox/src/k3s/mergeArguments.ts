import { type Flags, toArguments } from '../common/flags.ts';

/** Splits one item of a `…-arg` list. A bare name means true. */
export function splitArgument(item: string): [name: string, value: string] {
  const [name, ...value] = item.replace(/^-+/, '').split('=');
  return [name, value.length > 0 ? value.join('=') : 'true'];
}

/** An extra argument replaces the default of its name, unless it is written `name+=value`. */
export function mergeArguments(defaults: Flags, extra: string[]): string[] {
  const pairs = extra.map(splitArgument);
  const replaced = new Set(pairs.map(([name]) => name));
  return [
    ...toArguments(
      Object.fromEntries(
        Object.entries(defaults).filter(([name]) => !replaced.has(name)),
      ),
    ),
    ...pairs.map(([name, value]) => `--${name.replace(/\+$/, '')}=${value}`),
  ];
}
