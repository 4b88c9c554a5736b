import { measureJson, parseJson } from '../util/json';
import { TokenBucket } from '../util/TokenBucket';
import { Semaphore } from '../util/Semaphore';

export const MIB = 1024 * 1024;

/** docs/limits.md states these. */
export const TENANT_LIMITS = {
  // etcd stores no object over 1.5 MiB; its JSON can be a few times that.
  answerBytes: 8 * MIB,
  answerValues: 500_000,
  answerDepth: 256,
  /** Beyond this, an answer is read only in its turn. */
  smallAnswerBytes: MIB / 4,
  listBytes: 256 * MIB,
  listRows: 100_000,
  /** Of what is kept of the rows. */
  listWeight: 32 * MIB,
  listMs: 30_000,
};

/** However small, a chunk of a stream or an event takes about as long as this many bytes. */
export const MIN_COST = 1024;

const MAX_WAITING = 500;

/** A smaller page of the same list may do. */
export class AnswerTooLargeError extends Error {
  override readonly name = 'AnswerTooLargeError';
}

export type Lane = keyof TenantBudget['lanes'];

/** What one tenant may cost this process. All connections to the tenant share it, and no other tenant does. */
export class TenantBudget {
  /** Work takes them in this order, and never the same one twice, or it could wait for itself. */
  readonly lanes = {
    requests: new Semaphore(16, MAX_WAITING),
    // Apart from other lists, so that page loads hold up neither the controller nor a revocation.
    views: new Semaphore(2, MAX_WAITING),
    lists: new Semaphore(2, MAX_WAITING),
    /** Of Helm releases and YAML. */
    unpacking: new Semaphore(1, MAX_WAITING),
    largeAnswers: new Semaphore(2, MAX_WAITING),
  };
  /** In milliseconds of the event loop. */
  readonly processor = new TokenBucket(5_000, 250);
  /** In bytes. */
  readonly watches = new TokenBucket(8 * MIB, MIB);
  /** In bytes. Apart from other watches, so that busy pods do not hold up the controller. */
  readonly pageWatches = new TokenBucket(8 * MIB, MIB);
  /** In bytes. */
  readonly logs = new TokenBucket(32 * MIB, 4 * MIB);

  /** Runs `work`, and counts its time against the tenant. */
  timed<T>(work: () => T): T {
    const startedAt = performance.now();
    try {
      return work();
    } finally {
      this.processor.spend(performance.now() - startedAt);
    }
  }
}

/** Like `parseJson`, but first refuses text that would take many times its size once parsed. */
export function parseTenantJson(text: string): unknown {
  const { answerValues, answerDepth } = TENANT_LIMITS;
  const { values, depth } = measureJson(text);
  if (depth > answerDepth) {
    throw new Error(`its answer nests more than ${answerDepth} deep`);
  }
  if (values > answerValues) {
    throw new AnswerTooLargeError(
      `its answer has more than ${answerValues} JSON values`,
    );
  }
  return parseJson(text);
}
