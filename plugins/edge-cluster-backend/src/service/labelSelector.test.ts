import { InputError } from '@backstage/errors';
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
});
