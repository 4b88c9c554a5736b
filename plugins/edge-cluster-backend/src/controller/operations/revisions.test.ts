import fc from 'fast-check';
import { clockRevision, writtenRevision } from './revisions';

const DAY_MS = 24 * 60 * 60_000;
const time = fc.integer({ min: Date.UTC(2026, 0), max: Date.UTC(2200, 0) });

describe('clockRevision', () => {
  it('is past all that was written since an earlier restore of the same backup', () => {
    fc.assert(
      fc.property(
        fc.nat(),
        time,
        fc.integer({ min: 1, max: 400 * DAY_MS }),
        (backup, then, ms) => {
          // 50,000 writes a second, which is more than etcd does.
          const seen = clockRevision(backup, then) + 50 * ms;
          const revision = clockRevision(backup, then + ms);
          expect(revision).toBeGreaterThan(seen);
          expect(Number.isSafeInteger(revision)).toBe(true);
        },
      ),
      { seed: 1 },
    );
  });

  it('is well past the backup even if the clock has gone back', () => {
    const backup = clockRevision(5, Date.UTC(2027, 0));
    expect(clockRevision(backup, Date.UTC(2026, 0))).toBe(backup + 1_000_000);
  });
});

describe('writtenRevision, for a backup at 5,000', () => {
  it.each([
    ['goes past the present data, whatever the age', DAY_MS, 7_000, 8_000],
    ['goes past the backup if the present data is older', DAY_MS, 10, 6_000],
    ['guesses from the age if there is no data', 60_000, undefined, 6_600],
    ['is whole for any age', 1, undefined, 6_001],
    ['ignores an age below zero', -DAY_MS, undefined, 6_000],
    ['limits the writes for an old backup', DAY_MS, undefined, 205_000],
    ['limits the writes for busy data', 0, 9_000_000, 205_000],
  ])('%s', (_, ageMs, present, revision) => {
    expect(writtenRevision(5_000, ageMs, present)).toBe(revision);
  });
});
