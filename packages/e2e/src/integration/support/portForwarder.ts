import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { createServer } from 'node:https';
import { type AddressInfo, connect, type NetConnectOpts } from 'node:net';
import { join } from 'node:path';
import { WebSocketServer } from 'ws';
import { stackDir } from './describeStack';

export interface PortForwarder {
  port: number;
  close(): void;
}

/** The kubelet's port-forward route, which the host's API server passes on to. `find` says where a pod's API server listens. */
export async function startPortForwarder(
  find: (
    namespace: string,
    pod: string,
  ) => { host: string; port: number } | undefined,
): Promise<PortForwarder> {
  const [cert, key] = ['crt', 'key'].map(kind =>
    readFileSync(join(stackDir, `serving.${kind}`)),
  );
  const server = createServer({ cert, key });
  const targetOf = ({ url = '' }: IncomingMessage): ReturnType<typeof find> => {
    const [, , namespace, pod] = url.split(/[/?]/);
    return find(namespace, pod);
  };
  const sockets = new WebSocketServer({
    server,
    verifyClient: ({ req }: { req: IncomingMessage }) => Boolean(targetOf(req)),
  });
  sockets.on('connection', (socket, request) => {
    // The data channel opens with two bytes for the port, and each frame with the channel's number.
    socket.send(Buffer.of(0, 0, 0));
    const upstream = connect(targetOf(request) as NetConnectOpts)
      .on('data', data =>
        socket.send(Buffer.concat([Buffer.of(0), data as Buffer])),
      )
      .on('error', () => {})
      .on('close', () => socket.close());
    socket
      .on('message', (frame: Buffer) => upstream.write(frame.subarray(1)))
      .on('error', () => {})
      .on('close', () => upstream.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      sockets.clients.forEach(socket => socket.terminate());
      server.close();
    },
  };
}
