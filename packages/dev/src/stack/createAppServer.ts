import { readFile } from 'node:fs/promises';
import { createServer, type Server, type ServerResponse } from 'node:http';
import { extname, join, posix } from 'node:path';

const CONTENT_TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.ico': 'image/x-icon',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

async function send(
  response: ServerResponse,
  file: string,
  cacheControl: string,
): Promise<boolean> {
  const content = await readFile(file).catch(() => undefined);
  if (content) {
    response.writeHead(200, {
      'Content-Type':
        CONTENT_TYPES[extname(file)] ?? 'application/octet-stream',
      'Cache-Control': cacheControl,
    });
    response.end(content);
  }
  return content !== undefined;
}

/** Serves a built single-page app: a path that is no file is one of its routes. */
export function createAppServer(dir: string): Server {
  return createServer(async (request, response) => {
    // Normalised from the root, so that it cannot leave the folder.
    const path = posix.join('/', String(request.url).split('?')[0]);
    const file = join(dir, path);
    const sent = path.startsWith('/static/')
      ? await send(response, file, 'max-age=31536000, immutable')
      : (await send(response, file, 'no-cache')) ||
        (await send(response, join(dir, 'index.html'), 'no-cache'));
    if (!sent) {
      response.writeHead(404).end();
    }
  });
}
