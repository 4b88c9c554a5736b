import { mergeArguments } from './mergeArguments.ts';

describe('mergeArguments', () => {
  it('replaces, extends and adds arguments', () => {
    expect(
      mergeArguments({ a: 1, b: 2, c: 3 }, [
        'a=x=y',
        '--b+=4',
        'd',
        'e=1',
        'e=2',
        'b-=0',
      ]),
    ).toEqual([
      '--b=0',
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
