import type {
  ClientRequest,
  IncomingMessage,
  OutgoingHttpHeaders,
  ServerResponse,
} from 'node:http';
import { Agent, request } from 'node:https';
import { type Duplex, pipeline } from 'node:stream';
import { createSecureContext, type TLSSocket } from 'node:tls';
import type { Connection } from '../../common/http.ts';

export interface Caller {
  name: string;
  groups: string[];
}

/** Reading a certificate costs more than passing a request on. */
const callers = new WeakMap<TLSSocket, Caller>();

/** Who the request's client certificate names, if the client CA signed it. */
export function certifiedCaller({
  socket,
}: IncomingMessage): Caller | undefined {
  const tls = socket as TLSSocket;
  // A resumed session counts as authorized even if its client has no certificate.
  const subject =
    tls.authorized && !callers.has(tls) && tls.getPeerCertificate().subject;
  if (subject) {
    const { CN, O = [] } = subject;
    callers.set(tls, { name: String(CN), groups: [O].flat() });
  }
  return callers.get(tls);
}

function headOf({
  statusCode,
  statusMessage,
  rawHeaders,
}: IncomingMessage): string {
  const lines = rawHeaders.map((text, index) =>
    index % 2 === 0 ? `${text}: ` : `${text}\r\n`,
  );
  return `HTTP/1.1 ${statusCode} ${statusMessage}\r\n${lines.join('')}\r\n`;
}

/**
 * Passes requests to the API server, which k3s does within its process. A client certificate cannot cross
 * a proxy, so its names go in headers, vouched for by the front-proxy certificate. Calls here last as long as
 * their callers keep them open, since watches and shells have no end of their own.
 */
export class ApiProxy {
  readonly #server: URL;
  readonly #plain: Agent;
  readonly #vouching: Agent;

  constructor({ server, ca, cert, key }: Connection) {
    this.#server = new URL(server);
    // Idle connections go well before the API server would close them.
    const options = { keepAlive: true, timeout: 30_000 };
    this.#plain = new Agent({
      ...options,
      secureContext: createSecureContext({ ca }),
    });
    this.#vouching = new Agent({
      ...options,
      secureContext: createSecureContext({ ca, cert, key }),
    });
  }

  forward(incoming: IncomingMessage, outgoing: ServerResponse): void {
    const upstream = this.#request(incoming);
    upstream.on('response', response => {
      outgoing.writeHead(response.statusCode ?? 502, response.rawHeaders);
      // A watch may have nothing to say for a long time.
      if (!response.headers['content-length']) outgoing.flushHeaders();
      pipeline(response, outgoing, () => undefined);
    });
    upstream.on('error', () => {
      if (outgoing.headersSent) outgoing.destroy();
      else outgoing.writeHead(503).end('apiserver not ready');
    });
    outgoing.on('close', () => outgoing.writableFinished || upstream.destroy());
    incoming.pipe(upstream);
  }

  upgrade(incoming: IncomingMessage, client: Duplex, clientHead: Buffer): void {
    const upstream = this.#request(incoming);
    client.on('error', () => upstream.destroy());
    upstream.on('error', () => client.destroy());
    upstream.on('upgrade', (response, server, serverHead) => {
      client.write(headOf(response));
      client.write(serverHead);
      server.write(clientHead);
      pipeline(client, server, client, () => undefined);
    });
    upstream.on('response', response => {
      // The body arrives decoded, so only the end of the connection can mark its end.
      client.write(
        headOf(response).replace(
          /^transfer-encoding: .*$/im,
          'Connection: close',
        ),
      );
      pipeline(response, client, () => undefined);
    });
    upstream.end();
  }

  #request(incoming: IncomingMessage): ClientRequest {
    const caller = certifiedCaller(incoming);
    const headers: OutgoingHttpHeaders = Object.fromEntries(
      Object.entries(incoming.headersDistinct)
        .filter(([name]) => !name.startsWith('x-remote-'))
        .map(([name, values = []]) => [
          name,
          values.length === 1 ? values[0] : values,
        ]),
    );
    if (caller)
      Object.assign(headers, {
        'x-remote-user': caller.name,
        'x-remote-group': caller.groups,
      });
    return request(this.#server, {
      agent: caller ? this.#vouching : this.#plain,
      // Otherwise the caller's Host header would be the name to verify.
      servername: 'localhost',
      method: incoming.method,
      path: incoming.url,
      headers,
    });
  }
}
