import fc from 'fast-check';
import { clockRevision } from './revisions';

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
