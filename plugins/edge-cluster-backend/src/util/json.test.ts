import fc from 'fast-check';
import {
  hashOf,
  mergePatch,
  parseJson,
  sameJson,
  measureJson,
  nestsDeeperThan,
} from './json';

describe('sameJson and hashOf', () => {
  it.each([
    [{ a: 1, b: [{ c: 1, d: 2 }] }, { b: [{ d: 2, c: 1 }], a: 1 }, true],
    [{ a: 1, b: undefined }, { a: 1 }, true],
    [undefined, null, true],
    [[1, 2], [2, 1], false],
    [{ a: 1 }, { a: '1' }, false],
    [{ a: null }, {}, false],
    [{}, [], false],
  ])('find %j and %j the same: %s', (a, b, same) => {
    expect(sameJson(a, b)).toBe(same);
    expect(hashOf(a) === hashOf(b)).toBe(same);
  });

  it('keeps its digest, from which ids and config hashes are made', () => {
    // The SHA-256 of "{}".
    expect(hashOf({})).toBe('44136fa355b3678a1146');
  });
});

describe('mergePatch', () => {
  it.each([
    [
      { a: 1, b: 2 },
      { a: 3, c: 4 },
      { a: 3, b: 2, c: 4 },
    ],
    [{ a: 1, b: 2 }, { a: null, c: null }, { b: 2 }],
    [{ a: { b: 1, c: 2 } }, { a: { c: null, d: 3 } }, { a: { b: 1, d: 3 } }],
    [{ a: [1, 2] }, { a: [null] }, { a: [null] }],
    [{ a: 'text' }, { a: { b: { c: null } } }, { a: { b: {} } }],
    [{ a: null }, { b: false }, { a: null, b: false }],
    [[1], { a: 1 }, { a: 1 }],
    [{ a: 1 }, [2], [2]],
  ])('patches %j with %j', (target, patch, result) => {
    expect(mergePatch(target, patch)).toEqual(result);
  });

  it('treats __proto__ as any other key', () => {
    const text = '{"__proto__":{"isAdmin":true}}';
    const merged = mergePatch({}, JSON.parse(text));
    expect(JSON.stringify(merged)).toBe(text);
    expect(merged).not.toHaveProperty('isAdmin');
  });

  it('leaves its target alone, and changes nothing the second time', () => {
    const { json } = fc.letrec(tie => ({
      json: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, 1, 'text'),
        fc.dictionary(fc.constantFrom('a', 'b', 'c'), tie('json')),
      ),
    }));
    fc.assert(
      fc.property(json, json, (target, patch) => {
        const before = JSON.stringify(target);
        const once = mergePatch(target, patch);
        expect(mergePatch(once, patch)).toEqual(once);
        expect(JSON.stringify(target)).toBe(before);
      }),
      { seed: 1 },
    );
  });
});

describe('parseJson', () => {
  it('gives undefined in place of an error that would quote the text', () => {
    expect(parseJson('{"token":"abc"}')).toEqual({ token: 'abc' });
    expect(parseJson('{"token":abc')).toBeUndefined();
  });
});

describe('measuring JSON text', () => {
  const partsOf = (value: unknown): unknown[] | undefined => {
    if (typeof value !== 'object' || value === null) {
      return undefined;
    }
    return Array.isArray(value) ? value : Object.entries(value).flat();
  };
  const depthOf = (value: unknown): number =>
    partsOf(value)?.reduce<number>(
      (most, part) => Math.max(most, 1 + depthOf(part)),
      1,
    ) ?? 0;
  const countOf = (value: unknown): number =>
    partsOf(value)?.reduce<number>((sum, part) => sum + countOf(part), 1) ?? 1;

  it('finds the depth and the count of any value, whatever its strings hold', () => {
    const stringUnit = fc.constantFrom(...'[]{}",:\\a');
    fc.assert(
      fc.property(fc.jsonValue({ stringUnit }), fc.nat(2), (value, indent) => {
        const text = JSON.stringify(value, null, indent);
        expect(nestsDeeperThan(text, depthOf(value))).toBe(false);
        expect(nestsDeeperThan(text, depthOf(value) - 1)).toBe(true);
        expect(measureJson(text).values).toBeGreaterThanOrEqual(countOf(value));
        expect(measureJson(text).values).toBeLessThanOrEqual(
          2 * countOf(value),
        );
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('takes text that is cut short', () => {
    expect(nestsDeeperThan('['.repeat(100_000), 32)).toBe(true);
    expect(nestsDeeperThan('["[[[\\', 1)).toBe(false);
  });
});
