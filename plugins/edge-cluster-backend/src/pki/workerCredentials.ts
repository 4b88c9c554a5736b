import { createHmac, randomBytes } from 'node:crypto';

/** A Kubernetes bootstrap token, which is written `<id>.<secret>`. */
export interface BootstrapToken {
  id: string;
  secret: string;
  expiresAt: Date;
}

const PERIOD_MS = 12 * 3_600_000;

function tokenFrom(bytes: Buffer): Pick<BootstrapToken, 'id' | 'secret'> {
  const text = BigInt(`0x${bytes.toString('hex')}`).toString(36);
  return { id: text.slice(-6), secret: text.slice(-22, -6) };
}

/** Random, unless its `value` is given. */
export function newBootstrapToken(
  lifeSeconds: number,
  value?: string,
): BootstrapToken {
  const [id, secret] = value?.split('.') ?? [];
  return {
    ...(value ? { id, secret } : tokenFrom(randomBytes(32))),
    expiresAt: new Date(Date.now() + lifeSeconds * 1000),
  };
}

function derive(seed: string, purpose: string): Buffer {
  return createHmac('sha256', seed).update(purpose).digest();
}

/**
 * The token that workers join with now. It is derived from the time, so that every reconcile and
 * every backend agree on it with nothing stored. It stays valid for one more period.
 */
export function workerToken(
  seed: string,
  now: number,
): BootstrapToken & { renewAt: number } {
  // Clusters renew at different times of the day.
  const offset = derive(seed, 'offset').readUInt32BE() % PERIOD_MS;
  const period = Math.floor((now - offset) / PERIOD_MS);
  const renewAt = (period + 1) * PERIOD_MS + offset;

  return {
    ...tokenFrom(derive(seed, `token-${period}`)),
    renewAt,
    expiresAt: new Date(renewAt + PERIOD_MS),
  };
}

/** Stays the same for the life of the cluster, so that a worker that lost its disk returns as the same node. */
export function workerNodePassword(seed: string): string {
  return derive(seed, 'node-password').toString('hex').slice(0, 32);
}
