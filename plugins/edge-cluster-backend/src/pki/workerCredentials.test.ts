import fc from 'fast-check';
import { workerNodePassword, workerToken } from './workerCredentials';

const HOUR_MS = 3_600_000;
const NOW = Date.UTC(2027, 0, 1);

function forAnySeedAndTime(check: (seed: string, now: number) => void) {
  fc.assert(
    fc.property(
      fc.string({ minLength: 1 }),
      fc.integer({ min: NOW, max: NOW + 100_000 * HOUR_MS }),
      check,
    ),
    { seed: 1 },
  );
}

describe('workerToken', () => {
  it('has the form of a bootstrap token', () => {
    forAnySeedAndTime((seed, now) => {
      const { id, secret } = workerToken(seed, now);
      expect(`${id}.${secret}`).toMatch(/^[a-z0-9]{6}\.[a-z0-9]{16}$/);
    });
  });

  it('stays the same until its renewal, and then changes', () => {
    forAnySeedAndTime((seed, now) => {
      const token = workerToken(seed, now);
      const next = workerToken(seed, token.renewAt);
      expect(token.renewAt).toBeGreaterThan(now);
      expect(workerToken(seed, token.renewAt - 1)).toEqual(token);
      expect(next.id).not.toBe(token.id);
      expect(next.secret).not.toBe(token.secret);
    });
  });

  it('always has from 12 to 24 hours left', () => {
    forAnySeedAndTime((seed, now) => {
      const leftMs = workerToken(seed, now).expiresAt.getTime() - now;
      expect(leftMs).toBeGreaterThan(12 * HOUR_MS);
      expect(leftMs).toBeLessThanOrEqual(24 * HOUR_MS);
    });
  });

  it('differs between clusters, as does the time of its renewal', () => {
    const [a, b] = [workerToken('a', NOW), workerToken('b', NOW)];
    expect(a.secret).not.toBe(b.secret);
    expect(a.renewAt).not.toBe(b.renewAt);
  });
});

describe('workerNodePassword', () => {
  it('never changes for a seed, since k3s would refuse the node', () => {
    expect(workerNodePassword('seed')).toBe('d2f7c4e97ed86f34381f8cbc13eeb9c5');
    expect(workerNodePassword('other')).not.toBe(workerNodePassword('seed'));
  });
});
