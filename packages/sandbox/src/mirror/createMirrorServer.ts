import { createServer, type Server } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { contentOf, type MirrorFile } from './mirrorFiles.ts';

/** Serves the programs that devices upgrade to. It has no checksum files, since none is trusted over plain HTTP. */
export function createMirrorServer(files: MirrorFile[]): Server {
  return createServer((request, response) => {
    const path = request.url?.replaceAll('%2B', '+');
    const found = files.find(({ file }) => `/${file}` === path);
    if (!found) {
      response.writeHead(404).end();
      return;
    }
    pipeline(contentOf(found), response).catch(() => response.destroy());
  });
}
