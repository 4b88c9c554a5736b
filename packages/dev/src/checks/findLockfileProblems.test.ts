import { findLockfileProblems } from './findLockfileProblems.ts';

const lockfile = (...resolutions: string[]) =>
  resolutions.map(resolution => `  resolution: "${resolution}"`).join('\n');

describe('findLockfileProblems', () => {
  it('allows several versions of other packages', () => {
    expect(
      findLockfileProblems(
        lockfile('zod@npm:3.0.0', 'zod@npm:4.0.0', '@backstage/ui@npm:1.0.0'),
      ),
    ).toEqual([]);
  });

  it('finds URLs and duplicated Backstage packages', () => {
    expect(
      findLockfileProblems(
        lockfile(
          '@backstage/ui@npm:1.0.0',
          '@backstage/ui@npm:2.0.0',
          'a@https://example.com/a.tgz',
        ),
      ),
    ).toEqual([
      'line 3 holds a URL',
      '@backstage/ui has more than one version',
    ]);
  });
});
