import { once } from 'node:events';
import type { ServerResponse } from 'node:http';

export interface TextSink {
  /** Aborts when the client has disconnected. */
  readonly signal: AbortSignal;
  /** Sends the whole answer. It never rejects, since an error can no longer be sent after the headers. */
  send(chunks: AsyncIterable<Buffer>, signal: AbortSignal): Promise<void>;
}

const HEADERS = {
  'Content-Type': 'text/plain; charset=utf-8',
  // A tenant writes the text, so no browser may take it for a page.
  'X-Content-Type-Options': 'nosniff',
  // Backstage's compression would buffer lines, but it skips an answer with `no-transform`.
  'Cache-Control': 'no-store, no-transform',
  // This header turns off nginx's buffering.
  'X-Accel-Buffering': 'no',
};

/** Sends text as it comes, and no faster than the client takes it. */
export function textSink(response: ServerResponse): TextSink {
  const disconnected = new AbortController();
  response.once('close', () => disconnected.abort());
  if (response.destroyed) {
    disconnected.abort();
  }
  return {
    signal: disconnected.signal,
    async send(chunks, signal) {
      response.writeHead(200, HEADERS).flushHeaders();
      try {
        for await (const chunk of chunks) {
          if (!response.write(chunk)) {
            await once(response, 'drain', { signal });
          }
        }
        response.end();
      } catch {
        // A log that broke off must not look whole, and a client that does not read must not keep its socket.
        if (signal.aborted && !response.writableNeedDrain) {
          response.end();
        } else {
          response.destroy();
        }
      }
    },
  };
}
