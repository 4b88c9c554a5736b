import fc from 'fast-check';
import { createHash } from 'node:crypto';
import { PassThrough, Readable } from 'node:stream';
import { collect } from '../../../__testUtils__/collect';
import { inPiecesOf } from '../../../util/chunks';
import { snapshotBytes } from './snapshotStream';

const fileOf = (data: Uint8Array) =>
  Buffer.concat([data, createHash('sha256').update(data).digest()]);

const lineOf = (blob: Buffer) =>
  `${JSON.stringify({
    result: { remaining_bytes: '1', blob: blob.toString('base64') },
  })}\n`;

const read = async (answer: string, chunkBytes = 1024 * 1024) =>
  Buffer.concat(
    await collect(snapshotBytes(inPiecesOf(chunkBytes, [Buffer.from(answer)]))),
  );

const FILE = fileOf(Buffer.from('the pages of a database'));

describe('snapshotBytes', () => {
  afterEach(() => jest.useRealTimers());

  it('gives the file, however etcd and the network cut it', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.uint8Array({ minLength: 1, maxLength: 200, size: 'max' }),
        fc.integer({ min: 1, max: 100 }),
        fc.integer({ min: 1, max: 300 }),
        async (data, blobBytes, chunkBytes) => {
          const blobs = await collect(inPiecesOf(blobBytes, [fileOf(data)]));
          expect(await read(blobs.map(lineOf).join(''), chunkBytes)).toEqual(
            fileOf(data),
          );
        },
      ),
      { seed: 1, numRuns: 50 },
    );
  });

  it('takes a message without a blob, and a last line without an end', async () => {
    expect(await read(`{"result":{}}\n\n${lineOf(FILE).trim()}`)).toEqual(FILE);
  });

  it('refuses a file with any byte flipped', async () => {
    for (let at = 0; at < FILE.length; at++) {
      const damaged = Buffer.from(FILE);
      damaged[at] ^= 1;
      await expect(read(lineOf(damaged))).rejects.toThrow('its checksum');
    }
  });

  it('refuses an answer that is cut anywhere', async () => {
    const blobs = await collect(inPiecesOf(20, [FILE]));
    const answer = blobs.map(lineOf).join('').trim();
    for (let length = 0; length < answer.length; length++) {
      await expect(read(answer.slice(0, length))).rejects.toThrow(
        /its checksum|malformed/,
      );
    }
  });

  it.each([
    ['{"error":{"grpc_code":14,"message":"stopped"}}', /snapshot: stopped$/],
    [`{"error":{"message":"${'x'.repeat(400)}"}}`, /snapshot: x{300}$/],
    ['<html>', /its answer is malformed$/],
    ['{"result":{"blob":7}}', /its answer is malformed$/],
  ])('says why etcd broke off, case %#', async (line, message) => {
    await expect(read(lineOf(FILE) + line)).rejects.toThrow(message);
  });

  it('gives up on a line that has no end, before it fills the memory', async () => {
    const mebibyte = Buffer.alloc(1024 * 1024, 'x');
    const body = Readable.from(Array(8).fill(mebibyte));
    await expect(collect(snapshotBytes(body))).rejects.toThrow(
      "the datastore's snapshot is malformed",
    );
  });

  it('gives bytes as they come, and gives up after a minute of silence', async () => {
    jest.useFakeTimers({ doNotFake: ['nextTick'] });
    const body = new PassThrough();
    const bytes = snapshotBytes(body);
    for (const text of ['slow', 'but steady']) {
      const next = bytes.next();
      await jest.advanceTimersByTimeAsync(59_000);
      body.write(lineOf(Buffer.from(text)));
      expect(String((await next).value)).toBe(text);
    }
    const failure = bytes.next().catch(String);
    await jest.advanceTimersByTimeAsync(60_000);
    expect(await failure).toContain('has stopped sending its snapshot');
  });
});
