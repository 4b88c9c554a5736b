import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { TextSink } from '../../features/views/LogService';

const HEADERS = {
  'Content-Type': 'text/plain; charset=utf-8',
  // A tenant writes the text, so no browser may take it for a page.
  'X-Content-Type-Options': 'nosniff',
  // Backstage's compression would hold lines back, and leaves such an answer alone.
  'Cache-Control': 'no-store, no-transform',
  // The same for nginx.
  'X-Accel-Buffering': 'no',
};

/** Sends text as it comes, and no faster than the client takes it. */
export function textSink(response: ServerResponse): TextSink {
  const left = new AbortController();
  response.once('close', () => left.abort());
  if (response.destroyed) {
    left.abort();
  }
  return {
    signal: left.signal,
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
