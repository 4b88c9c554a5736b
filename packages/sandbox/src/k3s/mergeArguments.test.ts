import { mergeArguments } from './mergeArguments.ts';

describe('mergeArguments', () => {
  it('replaces, appends to and adds arguments', () => {
    expect(
      mergeArguments({ a: 1, b: 2, c: 3 }, [
        'a=x=y',
        '--b+=4',
        'd',
        'e=1',
        'e=2',
      ]),
    ).toEqual([
      '--b=2',
      '--c=3',
      '--a=x=y',
      '--b=4',
      '--d=true',
      '--e=1',
      '--e=2',
    ]);
  });
});
