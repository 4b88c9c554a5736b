import { type Flags, toArguments } from '../common/flags.ts';

/** Splits one item of a `…-arg` list. A bare name means true. */
export function splitArgument(item: string): [name: string, value: string] {
  const [name, ...value] = item.replace(/^-+/, '').split('=');
  return [name, value.length > 0 ? value.join('=') : 'true'];
}

/** An extra argument replaces the default of its name, unless it is written `name+=value` to follow it, or `name-=value` to precede it. */
export function mergeArguments(defaults: Flags, extra: string[]): string[] {
  const pairs = extra.map(splitArgument);
  const replaced = new Set(pairs.map(([name]) => name));
  const written = (precedes: boolean): string[] =>
    pairs
      .filter(([name]) => name.endsWith('-') === precedes)
      .map(([name, value]) => `--${name.replace(/[-+]$/, '')}=${value}`);
  return [
    ...written(true),
    ...toArguments(
      Object.fromEntries(
        Object.entries(defaults).filter(([name]) => !replaced.has(name)),
      ),
    ),
    ...written(false),
  ];
}
