import fc from 'fast-check';
import { fieldValue, labelValue } from './selectors';

const text = fc.string({ unit: fc.constantFrom(...'a.-,=!\\() \n') });

it('keeps any text as the value of one term of a field selector', () => {
  fc.assert(
    fc.property(text, name => {
      // As an API server does: a backslash protects the next character, and must be before one of three.
      const [, value] =
        /^a=((?:[^\\,=]|\\[\\,=])*),b=c$/.exec(`a=${fieldValue(name)},b=c`) ??
        [];
      expect(value.replace(/\\(.)/g, '$1')).toBe(name);
    }),
    { seed: 1 },
  );
});

it('lets no operator into a label selector', () => {
  expect(labelValue('web-1.a')).toBe('web-1.a');
  fc.assert(
    fc.property(text, fc.constantFrom(...',=!() \n'), text, (...parts) => {
      expect(() => labelValue(parts.join(''))).toThrow('that a label can hold');
    }),
    { seed: 1 },
  );
});
