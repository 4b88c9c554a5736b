import { InputError } from '@backstage/errors';
import fc from 'fast-check';
import { parseLabelSelector } from './labelSelector';

const LABELS: Record<string, Record<string, string>> = {
  north: { region: 'north', 'example.com/tier': 'a' },
  south: { region: 'south' },
  blank: { region: '' },
  none: {},
};

describe('parseLabelSelector', () => {
  it.each([
    [' ', 'north south blank none'],
    ['region', 'north south blank'],
    ['!region', 'none'],
    ['region=north', 'north'],
    ['region == north', 'north'],
    ['region=North', ''],
    ['region=', 'blank'],
    ['region!=north', 'south blank none'],
    ['region in (north, south)', 'north south'],
    ['region notin(north,south)', 'blank none'],
    ['region in (north,south),!example.com/tier', 'south'],
    ['region, example.com/tier notin (a,b), region in (north,south)', 'south'],
    ['region=north,region=south', ''],
    ['constructor', ''],
  ])('%j selects %j', (selector, names) => {
    const matches = parseLabelSelector(selector);
    expect(
      Object.keys(LABELS)
        .filter(name => matches(LABELS[name]))
        .join(' '),
    ).toBe(names);
  });

  it.each([
    ...[',', 'a,', '!', '=b', '!a=b', 'a=b=c', 'a=b c', 'a>1', 'a b'],
    ...['a in b', 'a in (b', 'a in (b))', 'a IN (b)', 'a=(b,c)'],
  ])('refuses %j', selector => {
    expect(() => parseLabelSelector(selector)).toThrow(InputError);
    expect(() => parseLabelSelector(selector)).toThrow('labelSelector: ');
  });

  it('means by each operator what Kubernetes does, for any labels', () => {
    const key = fc.constantFrom('a', 'in', 'notin', 'a.b/c-d', 'toString');
    const value = fc.constantFrom(
      'a',
      'A',
      'in',
      'a.b',
      'a_b',
      '1',
      'undefined',
    );
    fc.assert(
      fc.property(
        fc.dictionary(key, value),
        key,
        value,
        value,
        (labels, name, one, other) => {
          const actual = new Map(Object.entries(labels)).get(name);
          const isIn = actual === one || actual === other;
          const expected = {
            [name]: actual !== undefined,
            [`!${name}`]: actual === undefined,
            [`${name}=${one}`]: actual === one,
            [`${name}!=${one}`]: actual !== one,
            [`${name} in (${one},${other})`]: isIn,
            [`${name} notin (${one},${other})`]: !isIn,
            [`${name} in (${one},${other}),${name}!=${one}`]:
              isIn && actual !== one,
          };
          for (const [selector, holds] of Object.entries(expected)) {
            expect(parseLabelSelector(selector)(labels)).toBe(holds);
          }
        },
      ),
      { seed: 1 },
    );
  });

  it('answers any text with a verdict or a refusal', () => {
    const unit = fc.constantFrom(...'a=!,() *$\\[\n', ' in ', '__proto__');
    const outcomeOf = (selector: string) => {
      try {
        return parseLabelSelector(selector)(LABELS.north);
      } catch (error) {
        return (error as Error).name;
      }
    };
    fc.assert(
      fc.property(fc.string({ unit }), selector => {
        expect([true, false, 'InputError']).toContain(outcomeOf(selector));
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
