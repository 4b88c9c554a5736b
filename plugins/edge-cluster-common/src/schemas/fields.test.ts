import fc from 'fast-check';
import type { z } from 'zod';
import { formatDurationSeconds } from '../values/duration';
import {
  dnsLabelSchema,
  durationUpTo,
  hostnameSchema,
  labelsSchema,
  nodeNameSchema,
} from './fields';

const accepts = (schema: z.ZodType, value: unknown) =>
  schema.safeParse(value).success;

const dnsLabel = fc.stringMatching(/^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/);
const labelWord = fc.stringMatching(
  /^[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?$/,
);
/** Each means something in a selector, a URL, a header, YAML, a shell or a page, or looks like a letter. */
const special = fc.constantFrom(
  ...',=!()?#%&\\:;$`\'"<>{}[]*|~@ \t\r\n\0\u2028\u202eéа\u212a',
);

/** Valid text with one special character, anywhere in it. */
const spoilt = (valid: fc.Arbitrary<string>) =>
  fc.tuple(valid, fc.nat(), special).map(([text, place, character]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + character + text.slice(at);
  });

function forAll<Value>(
  values: fc.Arbitrary<Value>,
  holds: (value: Value) => boolean,
): void {
  expect(
    fc.sample(values, { seed: 1, numRuns: 500 }).filter(value => !holds(value)),
  ).toEqual([]);
}

/* eslint jest/expect-expect: ["error", { "assertFunctionNames": ["expect", "forAll"] }] */

describe.each([
  ['dnsLabelSchema', dnsLabelSchema],
  ['nodeNameSchema', nodeNameSchema],
  ['hostnameSchema', hostnameSchema],
])('%s', (_name, schema) => {
  it('takes any DNS label', () => {
    forAll(dnsLabel, name => accepts(schema, name));
  });

  it('refuses a name with a special character', () => {
    forAll(spoilt(dnsLabel), name => !accepts(schema, name));
  });

  it.each(['', '.', '..', 'a/b', '-a', 'a-', 'A', 'a'.repeat(64)])(
    'refuses %j',
    name => {
      expect(accepts(schema, name)).toBe(false);
    },
  );
});

describe('labelsSchema', () => {
  const key = fc.oneof(
    labelWord,
    fc.tuple(dnsLabel, labelWord).map(parts => parts.join('/')),
  );

  it('takes any label of Kubernetes', () => {
    forAll(fc.dictionary(key, labelWord), labels =>
      accepts(labelsSchema, labels),
    );
  });

  it('refuses a special character in a key or a value', () => {
    forAll(spoilt(key), name => !accepts(labelsSchema, { [name]: 'a' }));
    forAll(spoilt(labelWord), value => !accepts(labelsSchema, { a: value }));
  });
});

describe('durationUpTo', () => {
  it('takes exactly the durations from a second to its limit', () => {
    const schema = durationUpTo('2m');
    forAll(
      fc.nat(240),
      seconds =>
        accepts(schema, formatDurationSeconds(seconds)) ===
        (seconds >= 1 && seconds <= 120),
    );
  });
});
