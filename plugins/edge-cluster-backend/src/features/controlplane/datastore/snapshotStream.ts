import { createHash } from 'node:crypto';
import { z } from 'zod';
import { parseJson } from '../../../util/json';
import { withTimeout } from '../../../util/timing';

const HASH_BYTES = 32;
const MAX_LINE_LENGTH = 4 * 1024 * 1024;
const SILENCE_MS = 60_000;

const messageSchema = z.object({
  result: z.object({ blob: z.string().default('') }).optional(),
  error: z.object({ message: z.string() }).optional(),
});

function nextChunk(
  chunks: AsyncIterator<Buffer>,
): Promise<IteratorResult<Buffer>> {
  const message = 'the datastore has stopped sending its snapshot';
  return withTimeout(SILENCE_MS, chunks.next(), { message });
}

async function* linesOf(body: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const chunks = body[Symbol.asyncIterator]();
  let rest = '';
  for (
    let next = await nextChunk(chunks);
    !next.done;
    next = await nextChunk(chunks)
  ) {
    const lines = next.value.toString('latin1').split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    if (rest.length > MAX_LINE_LENGTH) {
      throw new Error("the datastore's snapshot is malformed");
    }
    yield* lines;
  }
  yield rest;
}

/**
 * The bytes of the file that etcd restores from, out of its JSON gateway's answer.
 * The file ends in the SHA-256 of the rest, and this throws at its end if that does not match.
 */
export async function* snapshotBytes(
  body: AsyncIterable<Buffer>,
): AsyncGenerator<Buffer> {
  const hash = createHash('sha256');
  let tail = Buffer.alloc(0);
  for await (const line of linesOf(body)) {
    if (line.trim() === '') {
      continue;
    }
    const { result, error } =
      messageSchema.safeParse(parseJson(line)).data ?? {};
    if (!result) {
      throw new Error(
        `the datastore broke off its snapshot: ${
          error?.message.slice(0, 300) ?? 'its answer is malformed'
        }`,
      );
    }
    const blob = Buffer.from(result.blob, 'base64');
    const pending = Buffer.concat([tail, blob]);
    hash.update(pending.subarray(0, -HASH_BYTES));
    tail = pending.subarray(-HASH_BYTES);
    yield blob;
  }
  if (!hash.digest().equals(tail)) {
    throw new Error("the datastore's snapshot does not match its checksum");
  }
}
