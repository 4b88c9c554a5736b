import {
  formatValue,
  openValuesOf,
  outermostPaths,
  parseValue,
  valueAt,
  withValueAt,
} from './addonValues';

it.each([
  ['', undefined],
  ['2', 2],
  ['"2"', '2'],
  ['""', ''],
  ['1.10', '1.10'],
  ['12345678901234567890', '12345678901234567890'],
  ['true', true],
  ['null', null],
  ['*/5 * * * *', '*/5 * * * *'],
  ['{"a":[1]}', { a: [1] }],
  ['{"a":', '{"a":'],
])('the text %j and the value %j stand for each other', (text, value) => {
  expect(parseValue(text)).toEqual(value);
  expect(formatValue(value)).toBe(text);
});

it.each([
  ['Welcome to store #42', 'string', 'Welcome to store #42'],
  ['Notice: closed today', undefined, 'Notice: closed today'],
  ['[a, b]', undefined, '[a, b]'],
  ['42', 'string', '42'],
  ['"quoted"', 'string', '"quoted"'],
  ['true', 'boolean', true],
  ['25%', 'number', '25%'],
  ['["a"]', 'json', ['a']],
] as const)('%j, for a default of type %s, is %j', (text, type, value) => {
  expect(parseValue(text, type)).toEqual(value);
  expect(formatValue(value, type)).toBe(text);
});

it('reads 1.10 as a number where the default is one', () => {
  expect(parseValue('1.10', 'number')).toBe(1.1);
});

it('sets and removes nested values, and leaves no empty group', () => {
  const one = withValueAt(undefined, ['a', 'b'], false);
  const two = withValueAt(one, ['c'], 0);

  expect(two).toEqual({ a: { b: false }, c: 0 });
  expect(valueAt(two, ['a', 'b'])).toBe(false);
  expect(valueAt(two, ['constructor'])).toBeUndefined();
  expect(withValueAt(two, ['a', 'b'], undefined)).toEqual({ c: 0 });
  expect(withValueAt(one, ['a', 'b'], undefined)).toBeUndefined();
});

it('gives no field to a path below another', () => {
  expect(outermostPaths(['site.name', 'site', 'sites'])).toEqual([
    'site',
    'sites',
  ]);
});

it('keeps the open values, and drops what is blank or closed', () => {
  const stored = { site: { name: 'Leeds', floor: 1 }, level: 'info', old: 1 };
  const edited = withValueAt(
    withValueAt(stored, ['site', 'floor'], parseValue('2')),
    ['level'],
    parseValue(' '),
  );
  expect(openValuesOf(edited, ['site.name', 'site.floor', 'level'])).toEqual({
    site: { name: 'Leeds', floor: 2 },
  });
  expect(openValuesOf(edited, ['level'])).toBeUndefined();
});
