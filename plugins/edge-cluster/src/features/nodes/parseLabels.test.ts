import { parseLabels } from './parseLabels';

describe('parseLabels', () => {
  it.each([
    [' ', {}],
    ['a=1', { a: '1' }],
    [' a=1, example.com/b=2 c=,', { a: '1', 'example.com/b': '2', c: '' }],
    ['a', undefined],
    ['=1', undefined],
    ['a=1=2', undefined],
    ['a=1,a=2', undefined],
  ])('reads "%s" as %j', (text, labels) => {
    expect(parseLabels(text)).toEqual(labels);
  });
});
