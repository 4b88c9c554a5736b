import { once } from 'node:events';
import { createServer, request, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { env } from '../harness';

const REFUSAL =
  '<Error><Code>QuotaExceeded</Code><Message>the bucket is full</Message></Error>';

/** The real store behind another port, where it can be made to refuse writes. */
export class StoreRelay {
  isFull = false;

  static async start(): Promise<StoreRelay> {
    const server = createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return new StoreRelay(server);
  }

  private constructor(private readonly server: Server) {
    server.on('request', (incoming, response) => {
      const { url, method, headers } = incoming;
      if (this.isFull && method === 'PUT') {
        incoming.resume().on('end', () => response.writeHead(403).end(REFUSAL));
        return;
      }
      incoming.pipe(
        request(env.store.endpoint + url, { method, headers }, answer =>
          answer.pipe(
            response.writeHead(Number(answer.statusCode), answer.headers),
          ),
        ).on('error', () => response.destroy()),
      );
    });
  }

  get endpoint(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}
