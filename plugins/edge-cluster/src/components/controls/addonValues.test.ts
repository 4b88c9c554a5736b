import { editedValues, outermostPaths, readValue, textAt } from './addonValues';

describe('add-on values', () => {
  it.each([
    'Leeds',
    '1.10',
    'true',
    '',
    '#1',
    'a\nb\n',
    3,
    false,
    null,
    ['a'],
    { a: { b: 1 } },
  ])('reads %j back as it was shown', value => {
    expect(readValue(textAt({ a: { b: value } }, 'a.b'))).toEqual({ value });
  });

  it.each(['1.10', '007', '1e3'])('keeps %s as it was typed', text => {
    expect(readValue(text)).toEqual({ value: text });
  });

  it.each(['[1', 'a: b: c', '#fff', '*secret'])('refuses %s', text => {
    expect(readValue(text)).toBeUndefined();
  });

  it('shows nothing for a path that is not set', () => {
    expect(textAt({ a: 1 }, 'a.b')).toBe('');
    expect(textAt({}, 'constructor')).toBe('');
  });

  it('gives no field to a path below another', () => {
    expect(outermostPaths(['site.name', 'site', 'sites'])).toEqual([
      'site',
      'sites',
    ]);
  });

  it('keeps what is untouched, and drops what is blank or closed', () => {
    const stored = { site: { name: 'Leeds', floor: 1 }, level: 'info', old: 1 };
    const edits = new Map([
      ['site.floor', '2'],
      ['level', ' '],
    ]);
    expect(
      editedValues(stored, ['site.name', 'site.floor', 'level'], edits),
    ).toEqual({ site: { name: 'Leeds', floor: 2 } });
    expect(editedValues(stored, ['level'], edits)).toBeUndefined();
  });
});
