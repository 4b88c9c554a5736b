import fc from 'fast-check';
import { redact } from './redact';

describe('redact', () => {
  it.each<[string, unknown, string]>([
    ['every use', { a: [{ b: 'hunter2' }] }, 'hunter2'],
    ['a number', { pin: 123456 }, '123456'],
    ['a long number, as Helm prints it', { pin: 12345678 }, '1.2345678e+07'],
    ['one line of a file', { key: 'BEGIN\r\n  c2VjcmV0\r\nEND' }, 'c2VjcmV0'],
    ['quoted text', { a: 'hun"ter\\2' }, 'hun\\"ter\\\\2'],
    [
      "text from Helm's toJson",
      { a: 'p&ss<w>rd' },
      'p\\u0026ss\\u003cw\\u003erd',
    ],
    ['base64', { a: 'hunter2' }, 'aHVudGVyMg=='],
    ['a value that holds another', ['hunter', 'hunter2000'], 'hunter2000'],
    ['what looks like a pattern', ['$&.*(a'], '$&.*(a'],
  ])('hides %s', (_what, values, shown) => {
    expect(redact(`bad "${shown}", not ${shown}.`, values)).toBe(
      'bad "***", not ***.',
    );
  });

  it('keeps keys, and the words that short values would blot out', () => {
    const text = 'replicas: 3 is not true for a null image';
    expect(
      redact(text, {
        replicas: 3,
        image: 'a',
        b: true,
        c: null,
        d: '',
        e: 'x\n\nnot',
      }),
    ).toBe(text);
    expect(redact(text, undefined)).toBe(text);
  });

  it('leaves no value in the text', () => {
    const value = fc.string({
      unit: fc.constantFrom(...'ab"\\\n '),
      minLength: 4,
    });
    fc.assert(
      fc.property(fc.array(value), values => {
        const hidden = redact(values.join(''), values);
        expect(values.filter(each => hidden.includes(each))).toEqual([]);
      }),
      { seed: 1 },
    );
  });
});
