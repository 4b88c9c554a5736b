import type { Readable } from 'node:stream';
import { MIB } from '../util/units';
import {
  AnswerTooLargeError,
  TENANT_LIMITS,
  TenantBudget,
} from './TenantBudget';

const MAX_HOST_ANSWER_BYTES = 64 * MIB;
// Node reads and decrypts outside our code, so that time is estimated from the bytes.
const BYTES_READ_PER_MS = MIB / 4;
const MS_PER_CHUNK = 0.02;

/** A response's text, within the bounds of a tenant if there is a `budget`. */
export async function readAnswer(
  body: Readable,
  signal: AbortSignal,
  budget?: TenantBudget,
): Promise<string> {
  const maxBytes = budget ? TENANT_LIMITS.answerBytes : MAX_HOST_ANSWER_BYTES;
  // One buffer, since a list of tiny chunks takes many times their size.
  let buffer = Buffer.alloc(0);
  let size = 0;
  let release: (() => void) | undefined;
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      const needed = size + chunk.length;
      if (needed > maxBytes) {
        throw new AnswerTooLargeError(
          `its answer is larger than ${maxBytes / MIB} MiB`,
        );
      }
      budget?.processor.spend(MS_PER_CHUNK + chunk.length / BYTES_READ_PER_MS);
      if (budget && !release && needed > TENANT_LIMITS.smallAnswerBytes) {
        release = await budget.lanes.largeAnswers.take(signal);
        await budget.processor.settle(signal);
      }
      if (needed > buffer.length) {
        const larger = Buffer.allocUnsafe(Math.min(needed * 2, maxBytes));
        buffer.copy(larger, 0, 0, size);
        buffer = larger;
      }
      size += chunk.copy(buffer, size);
    }
    return buffer.toString('utf8', 0, size);
  } finally {
    release?.();
  }
}
