import fc from 'fast-check';
import { Readable } from 'node:stream';
import { watchEvents } from './watchEvents';

const event = (type: string, name: string) => ({
  type,
  object: { metadata: { name } },
});
const line = (value: unknown) => `${JSON.stringify(value)}\n`;
const ADDED = event('ADDED', 'a');

async function read(chunks: Iterable<string | Buffer>) {
  const body = Readable.from(chunks, { objectMode: false, highWaterMark: 1 });
  const events: unknown[] = [];
  try {
    for await (const each of watchEvents(body)) {
      events.push(each);
    }
    return { events };
  } catch (error) {
    return { events, error, closed: body.destroyed };
  }
}

describe('watchEvents', () => {
  it('gives the same events wherever the bytes are cut', async () => {
    const events = [ADDED, event('MODIFIED', 'é€😀\n'), event('DELETED', 'a')];
    const bytes = Buffer.from(events.map(line).join('\r\n'));
    await fc.assert(
      fc.asyncProperty(
        fc.uniqueArray(fc.integer({ min: 1, max: bytes.length - 1 }), {
          maxLength: 60,
          size: 'max',
        }),
        async cuts => {
          const starts = [0, ...cuts].sort((a, b) => a - b);
          const chunks = starts.map((start, index) =>
            bytes.subarray(start, starts[index + 1]),
          );
          expect(await read(chunks)).toEqual({ events });
        },
      ),
      { seed: 1, numRuns: 50 },
    );
  });

  it('drops a line that the end of the stream cuts short', async () => {
    expect(await read([line(ADDED), '{"type":"DEL'])).toEqual({
      events: [ADDED],
    });
  });

  it('throws an ERROR event with its code, after the events before it', async () => {
    const expired = {
      type: 'ERROR',
      object: { code: 410, message: 'too old' },
    };
    expect(await read([[ADDED, expired, ADDED].map(line).join('')])).toEqual({
      events: [ADDED],
      error: expect.objectContaining({ httpCode: 410, message: 'too old' }),
      closed: true,
    });
  });

  it.each([
    '{"data": hunter2}',
    '["hunter2"]',
    '{"type":"hunter2","object":{"metadata":{}}}',
    '{"type":"ADDED","object":"hunter2"}',
    '{"type":"ADDED","object":{"data":"hunter2"}}',
  ])('throws on %s without quoting it', async text => {
    const { error } = await read([`${text}\n`]);
    expect(String(error)).toContain('the watch sent');
    expect(String(error)).not.toContain('hunter2');
  });

  it('gives up on a line that does not end', async () => {
    const { error, closed } = await read(Array(10).fill('x'.repeat(2 ** 20)));
    expect(String(error)).toContain('a line longer than');
    expect(closed).toBe(true);
  });
});
