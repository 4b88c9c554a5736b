import { measureJson, parseJson } from '../util/json';
import { TokenBucket } from '../util/TokenBucket';
import { Semaphore } from '../util/Semaphore';
import { MIB } from '../util/units';

/** docs/limits.md states these. */
export const TENANT_LIMITS = {
  // etcd stores no object over 1.5 MiB; its JSON can be a few times that.
  answerBytes: 8 * MIB,
  answerValues: 500_000,
  answerDepth: 256,
  /** A larger answer needs the `largeAnswers` semaphore. */
  smallAnswerBytes: MIB / 4,
  listBytes: 256 * MIB,
  listRows: 100_000,
  /** The memory that the kept rows of one list may take. */
  keptBytes: 32 * MIB,
  listMs: 30_000,
};

/** The least that a chunk or an event is charged, in bytes, since each has a fixed cost. */
export const MIN_COST = 1024;

const MAX_WAITING = 500;

/** A list that fails with this is tried again with smaller pages. */
export class AnswerTooLargeError extends Error {
  override readonly name = 'AnswerTooLargeError';
}

export type Lane = keyof TenantBudget['lanes'];

/** What one tenant may cost this process. All connections to the tenant share one budget. */
export class TenantBudget {
  /** To avoid deadlock, work takes these semaphores in this order, and none of them twice. */
  readonly lanes = {
    requests: new Semaphore(16, MAX_WAITING),
    // Apart from other lists, so that page loads hold up neither the controller nor a revocation.
    views: new Semaphore(2, MAX_WAITING),
    lists: new Semaphore(2, MAX_WAITING),
    /** For decompressing Helm releases and parsing YAML. */
    unpacking: new Semaphore(1, MAX_WAITING),
    largeAnswers: new Semaphore(2, MAX_WAITING),
  };
  /** In milliseconds of the event loop. */
  readonly processor = new TokenBucket(5_000, 250);
  /** In bytes. */
  readonly watches = new TokenBucket(8 * MIB, MIB);
  /** In bytes. Apart from other watches, so that busy pods do not hold up the controller. */
  readonly viewWatches = new TokenBucket(8 * MIB, MIB);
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
