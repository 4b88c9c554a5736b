import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { Duplex } from 'node:stream';

/**
 * Stands in for Konnectivity and for the kubelets behind it, which the bare host lacks. It listens on the socket of a
 * real API server, and answers every request to any address with `hello from <address>`.
 */
export class FakeTunnel {
  /** The certificate and key that the kubelets present. */
  keyPair = { cert: '', key: '' };
  private readonly server: Server = createServer().on(
    'connect',
    ({ url }, socket: Duplex) => {
      socket.on('error', () => {});
      socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      createTlsServer(this.keyPair, (_request, response) =>
        response.setHeader('Connection', 'close').end(`hello from ${url}`),
      ).emit('connection', socket);
    },
  );

  async listen(socketPath: string): Promise<void> {
    await once(this.server.listen(socketPath).unref(), 'listening');
  }
}
