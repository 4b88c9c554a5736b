import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { get } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { writePrivate } from '../system/files.ts';
import { createAppServer } from './createAppServer.ts';

describe('createAppServer', () => {
  const dir = mkdtempSync(join(tmpdir(), 'app-server-'));
  const server = createAppServer(join(dir, 'dist'));
  beforeAll(async () => {
    writePrivate(join(dir, 'outside'), 'outside');
    writePrivate(join(dir, 'dist/index.html'), 'page');
    writePrivate(join(dir, 'dist/static/main.js'), 'script');
    await once(server.listen(0, '127.0.0.1'), 'listening');
  });
  afterAll(() => {
    server.close();
    rmSync(dir, { recursive: true });
  });

  it.each([
    ['/', '200 page'],
    ['/catalog/default/resource/a?tab=1', '200 page'],
    ['/static/main.js?v=1', '200 script'],
    ['/static/gone.js', '404 '],
    ['/../outside', '200 page'],
  ])('answers %s with %s', async (path, expected) => {
    const { port } = server.address() as AddressInfo;
    const request = get({ host: '127.0.0.1', port, path, agent: false });
    const [response] = await once(request, 'response');
    expect(`${response.statusCode} ${await text(response)}`).toBe(expected);
  });
});
