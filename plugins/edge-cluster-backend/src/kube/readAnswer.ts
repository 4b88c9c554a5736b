import type { Readable } from 'node:stream';
import {
  AnswerTooLargeError,
  MIB,
  TENANT_LIMITS,
  TenantBudget,
} from './TenantBudget';

const MAX_HOST_ANSWER_BYTES = 64 * MIB;
// Reading happens outside our code, so its time is estimated.
const BYTES_READ_PER_MS = MIB / 4;
const MS_PER_CHUNK = 0.02;

/** A response's text, within the bounds of a tenant if there is an `allowance`. */
export async function readAnswer(
  body: Readable,
  signal: AbortSignal,
  allowance?: TenantBudget,
): Promise<string> {
  const largest = allowance ? TENANT_LIMITS.answerBytes : MAX_HOST_ANSWER_BYTES;
  // One buffer, since a list of tiny chunks takes many times their size.
  let buffer = Buffer.alloc(0);
  let size = 0;
  let endTurn: (() => void) | undefined;
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      const needed = size + chunk.length;
      if (needed > largest) {
        throw new AnswerTooLargeError(
          `its answer is larger than ${largest / MIB} MiB`,
        );
      }
      allowance?.processor.spend(
        MS_PER_CHUNK + chunk.length / BYTES_READ_PER_MS,
      );
      if (allowance && !endTurn && needed > TENANT_LIMITS.smallAnswerBytes) {
        endTurn = await allowance.lanes.largeAnswers.take(signal);
        await allowance.processor.settle(signal);
      }
      if (needed > buffer.length) {
        const larger = Buffer.allocUnsafe(Math.min(needed * 2, largest));
        buffer.copy(larger, 0, 0, size);
        buffer = larger;
      }
      size += chunk.copy(buffer, size);
    }
    return buffer.toString('utf8', 0, size);
  } finally {
    endTurn?.();
  }
}
