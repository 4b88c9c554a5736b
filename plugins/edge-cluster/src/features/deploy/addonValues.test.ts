import { editedValues, outermostPaths } from './addonValues';

describe('add-on values', () => {
  it('gives no field to a path below another', () => {
    expect(outermostPaths(['site.name', 'site', 'sites'])).toEqual([
      'site',
      'sites',
    ]);
  });

  it('keeps what is untouched, and drops what is blank or closed', () => {
    const stored = { site: { name: 'Leeds', floor: 1 }, level: 'info', old: 1 };
    const offer = (...openValues: string[]) => ({ openValues, valueTypes: {} });
    const edits = new Map([
      ['site.floor', '2'],
      ['level', ' '],
    ]);
    expect(
      editedValues(stored, offer('site.name', 'site.floor', 'level'), edits),
    ).toEqual({ site: { name: 'Leeds', floor: 2 } });
    expect(editedValues(stored, offer('level'), edits)).toBeUndefined();
  });
});
