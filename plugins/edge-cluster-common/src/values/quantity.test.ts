import fc from 'fast-check';
import { parseQuantity } from './quantity';

describe('parseQuantity', () => {
  it.each([
    ['0', 0],
    ['.5', 0.5],
    ['5.', 5],
    ['250m', 0.25],
    ['1k', 1e3],
    ['1M', 1e6],
    ['2G', 2e9],
    ['1T', 1e12],
    ['1P', 1e15],
    ['1E', 1e18],
    ['1Ki', 1_024],
    ['256Mi', 268_435_456],
    ['1.5Gi', 1_610_612_736],
    ['1Ti', 2 ** 40],
    ['1Pi', 2 ** 50],
    ['1Ei', 2 ** 60],
    ['12e6', 12e6],
    ['1E3', 1e3],
    ['1e+3', 1e3],
    ['5e-1', 0.5],
  ])('reads %s as %d', (text, value) => {
    expect(parseQuantity(text)).toBe(value);
  });

  it.each([
    ...['', '.', 'Gi', '2GB', '2gi', '2K', '2ki', '2 Gi', '2Gi\n', '-1Gi'],
    ...['1,5Gi', '1.2.3', '1e', '1e3Mi', '1e999', '0x10', 'Infinity'],
  ])('refuses %j', text => {
    expect(parseQuantity(text)).toBeUndefined();
  });

  it('makes each suffix a thousand, or 1024, of the one before', () => {
    fc.assert(
      fc.property(fc.nat(8_000), fc.nat(4), (count, step) => {
        const decimal = ['', 'k', 'M', 'G', 'T', 'P'];
        const binary = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi'];
        expect(parseQuantity(`${count}`)).toBe(count);
        expect(parseQuantity(`${count}${decimal[step + 1]}`)).toBe(
          parseQuantity(`${count * 1000}${decimal[step]}`),
        );
        expect(parseQuantity(`${count}${binary[step + 1]}`)).toBe(
          parseQuantity(`${count * 1024}${binary[step]}`),
        );
      }),
      { seed: 1 },
    );
  });

  it('reads any text as nothing, or as a finite amount that is not negative', () => {
    const unit = fc.constantFrom(...'019.eE+-mkKGi ', '9'.repeat(19));
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 6 }), text => {
        const amount = parseQuantity(text) ?? 0;
        expect(amount).toBeGreaterThanOrEqual(0);
        expect(amount).toBeLessThan(Infinity);
      }),
      { seed: 1, numRuns: 2_000 },
    );
  });
});
