import { once } from 'node:events';
import { createServer } from 'node:net';
import { reservePort } from './reservePort.ts';

it('gives no port twice, although nothing listens on those that it gave', async () => {
  const ports = [];
  for (let count = 0; count < 500; count++) {
    ports.push(await reservePort());
  }

  expect(new Set(ports).size).toBe(500);
});

it('gives a port that a server can listen on', async () => {
  const port = await reservePort();

  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening');

  expect(server.address()).toMatchObject({ port });
  server.close();
});
