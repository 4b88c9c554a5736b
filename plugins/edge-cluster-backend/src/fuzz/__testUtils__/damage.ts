import fc from 'fast-check';
import { isRecord } from '../../util/json';

const TOKENS = [
  ...['{', '}', '[', ']', '"', '\\', ':', ',', '\n', '\0', ' ', '(', ')'],
  ...['0', '-', '.', 'e', '=', 'null', '1e999', '"__proto__":', '\ud800'],
];

/** A token, sometimes so often that a slow pattern or a recursion would show. */
const insertion = (longest: number): fc.Arbitrary<string> =>
  fc
    .tuple(
      fc.oneof(fc.constantFrom(...TOKENS), fc.string({ unit: 'binary' })),
      fc.constantFrom(0, 1, 1, 1, 2, 20, Infinity),
    )
    .map(([token, times]) =>
      token.repeat(Math.min(times, Math.floor(longest / (token.length || 1)))),
    );

/** The text with a few stretches of it replaced. */
export function damagedText(
  original: string,
  longestInsertion: number,
): fc.Arbitrary<string> {
  const edit = fc.tuple(
    fc.nat(original.length),
    fc.constantFrom(0, 0, 1, 2, 10, 100),
    insertion(longestInsertion),
  );
  return fc
    .array(edit, { maxLength: 3 })
    .map(edits =>
      edits.reduce(
        (text, [at, removed, inserted]) =>
          text.slice(0, at) + inserted + text.slice(at + removed),
        original,
      ),
    );
}

const HOLE = 'a value to replace';

/** Copies of a value, each with a hole in place of one part, or as one more field. */
function withHoles(value: unknown): unknown[] {
  if (Array.isArray(value)) {
    const inner = value.flatMap((item, at) =>
      withHoles(item).map(hole =>
        value.map((old, index) => (index === at ? hole : old)),
      ),
    );
    return [HOLE, ...inner];
  }
  if (!isRecord(value)) {
    return [HOLE];
  }
  const inner = Object.entries({ ...value, extra: 0 }).flatMap(([key, part]) =>
    withHoles(part).map(hole => ({ ...value, [key]: hole })),
  );
  return [HOLE, ...inner];
}

/** JSON text that is broken, or is well formed with one wrong value. */
export function damagedJson(
  original: string,
  longestInsertion: number,
): fc.Arbitrary<string> {
  const depth = Math.floor(longestInsertion / 2);
  const wrongValue = fc.oneof(
    fc.json(),
    insertion(longestInsertion).map(text => JSON.stringify(text)),
    fc.constantFrom('1e999', '-1', '['.repeat(depth) + ']'.repeat(depth)),
  );
  return fc.oneof(
    damagedText(original, longestInsertion),
    fc
      .tuple(fc.constantFrom(...withHoles(JSON.parse(original))), wrongValue)
      .map(([value, wrong]) =>
        JSON.stringify(value).replace(`"${HOLE}"`, () => wrong),
      ),
  );
}
