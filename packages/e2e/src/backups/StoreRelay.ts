import { once } from 'node:events';
import {
  createServer,
  type IncomingMessage,
  request,
  type Server,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { KEEP_ALIVE_MS } from '@edge-cluster/dev';
import { env } from '../harness';

const REFUSAL =
  '<Error><Code>QuotaExceeded</Code><Message>the bucket is full</Message></Error>';

/** The real store behind another port, where faults can be injected. */
export class StoreRelay {
  isFull = false;
  /** Answers a request in place of the store, and returns whether it did. */
  fault?: (incoming: IncomingMessage, response: ServerResponse) => boolean;

  static async start(): Promise<StoreRelay> {
    const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return new StoreRelay(server);
  }

  private constructor(private readonly server: Server) {
    server.on('request', (incoming, response) => {
      const { url, method, headers } = incoming;
      if (this.fault?.(incoming, response)) {
        return;
      }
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
