import { tidyApiReport } from './tidyApiReport.ts';

const tidy = (code: string) => tidyApiReport(`\`\`\`ts\n${code}\n\`\`\`\n`);

const messages = (text: string) =>
  `export const ref: TranslationRef<"a", { readonly ${text}; }>;`;
const schema = (field: string) => `z.ZodObject<{ ${field}: z.ZodString }>`;
const schemas = (inner: string, nested: string) =>
  `export const inner: ${schema(inner)};
   export const outer: z.ZodArray<${schema(nested)}>;`;

describe('tidyApiReport', () => {
  it.each([
    ['type A = "a" | "b";', 'type A = "b" | "a";'],
    ['type A = { a: 1; b: 2 | 3 };', 'type A = { b: 3 | 2; a: 1 };'],
    [messages('"k": "{{n}} of {{m}}"'), messages('"k": "{{m}}, not {{n}}"')],
  ])('gives one report for %s and %s', (one, other) => {
    expect(tidy(one)).toBe(tidy(other));
  });

  it.each([
    ['type A = { a: 1 };', 'type A = { a?: 1 };'],
    ['type A = { f(): 1; f(): 2 };', 'type A = { f(): 2; f(): 1 };'],
    ['type A = z.ZodEnum<{ a: "a" }>;', 'type A = z.ZodEnum<{ b: "b" }>;'],
    [messages('"k": "Text"'), messages('"l": "Text"')],
    [messages('"k": "{{n}}"'), messages('"k": "{{m}}"')],
    [schemas('a', 'a'), schemas('a', 'b')],
    ['// @public\ntype A = 1;', '// @alpha\ntype A = 1;'],
  ])('tells %s from %s', (one, other) => {
    expect(tidy(one)).not.toBe(tidy(other));
  });

  it('writes a schema once, and an enum on one line', () => {
    expect(tidy(schemas('a', 'a'))).toContain('z.ZodArray<typeof inner>');
    expect(tidy('type A = z.ZodEnum<{ b: "b"; a: "a" }>;')).toContain(
      'z.ZodEnum<"a" | "b">',
    );
  });
});
