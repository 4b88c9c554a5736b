import fc from 'fast-check';
import { collect } from '../__testUtils__/collect';
import { inPiecesOf } from './chunks';

describe('inPiecesOf', () => {
  it('gives the same bytes in whole pieces, and then the rest', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 20 }),
        fc.array(fc.uint8Array({ maxLength: 50 }).map(b => Buffer.from(b))),
        async (size, chunks) => {
          const all = Buffer.concat(chunks);
          expect(await collect(inPiecesOf(size, chunks))).toEqual(
            Array.from({ length: Math.ceil(all.length / size) }, (_, index) =>
              all.subarray(index * size, (index + 1) * size),
            ),
          );
        },
      ),
      { seed: 1 },
    );
  });

  it('reads no further than the piece that is asked for, and closes its source', async () => {
    const source = ['ab', 'cd', 'ef'].map(text => Buffer.from(text));
    let isClosed = false;
    async function* read() {
      try {
        while (source.length > 0) {
          yield source.shift() as Buffer;
        }
      } finally {
        isClosed = true;
      }
    }
    const pieces = inPiecesOf(3, read());
    expect(String((await pieces.next()).value)).toBe('abc');
    await pieces.return(undefined);
    expect(source.map(String)).toEqual(['ef']);
    expect(isClosed).toBe(true);
  });

  it('does not pass off what came before a failure as the last piece', async () => {
    async function* broken() {
      yield Buffer.from('ab');
      throw new Error('reset');
    }
    await expect(inPiecesOf(3, broken()).next()).rejects.toThrow('reset');
  });
});
