// Each makes a wait from a reason, which is its first argument.
const MAKERS = ['waiting', 'changing', 'stalled', 'awaitOriginal'];

const CALL = new RegExp(
  `(?<!function )\\b(?:${MAKERS.join('|')})\\(\\s*([^,]*),`,
  'g',
);
const FIELD = /\breason: ([^,;}\n]*)/g;

/**
 * Each reason that the source gives, to a maker or as a field. A literal is given without
 * its quotes, and anything else as it is written, so that none is passed over.
 */
export function reasonsIn(source: string): string[] {
  const code = source.replace(/^\s*(\/\/|\/?\*).*/gm, '');
  return [...code.matchAll(CALL), ...code.matchAll(FIELD)].flatMap(
    ([, expression]) =>
      /^'\w+'( \| '\w+')*\s*$/.test(expression)
        ? expression.match(/\w+/g) ?? []
        : expression.trim(),
  );
}
