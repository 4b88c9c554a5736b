import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import {
  createServer,
  request,
  type RequestOptions,
  type Server,
} from 'node:https';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { KEEP_ALIVE_MS } from '@edge-cluster/dev';
import { hostKubectl } from '../harness';
import {
  createCertificateAuthority,
  issueCertificate,
  KubeClient,
} from './backendInternals';

const PREFIX = '/k8s/clusters/host';

interface Kubeconfig {
  clusters: Array<{ cluster: Record<string, string> }>;
  users: Array<{ user: Record<string, string> }>;
}

/** The fields of a kubeconfig's cluster and user. */
export async function adminOf(
  kubectl: typeof hostKubectl,
): Promise<Record<string, string>> {
  const { clusters, users } = await kubectl.json<Kubeconfig>([
    'config',
    'view',
    '--minify',
    '--flatten',
  ]);
  return { ...clusters[0].cluster, ...users[0].user };
}

/** Answers a request in place of the host, and returns whether it did. */
export type Fault = (url: URL, response: ServerResponse) => boolean;

/**
 * The real host behind a URL with a path, as Rancher serves one. It records what passes, and can inject
 * transport faults. A request without a token of its own goes as the host's admin.
 */
export class HostProxy {
  /** Each request, as `METHOD /path?query`. */
  requests: string[] = [];
  fault?: Fault;
  private readonly sockets = new Set<Duplex>();

  static async start(
    kubectl: typeof hostKubectl = hostKubectl,
  ): Promise<HostProxy> {
    const ca = await createCertificateAuthority('proxy-ca');
    const server = createServer(
      await issueCertificate({ ca, commonName: 'proxy', hosts: ['127.0.0.1'] }),
    );
    server.keepAliveTimeout = KEEP_ALIVE_MS;
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return new HostProxy(server, ca.cert, await adminOf(kubectl));
  }

  private constructor(
    private readonly server: Server,
    readonly ca: string,
    private readonly host: Record<string, string>,
  ) {
    server.on('request', (incoming, response) =>
      this.forward(incoming, response),
    );
    server.on('upgrade', (incoming, socket) => this.tunnel(incoming, socket));
    server.on('secureConnection', socket => {
      this.sockets.add(socket);
      socket.on('close', () => this.sockets.delete(socket));
    });
  }

  get url(): string {
    return `https://127.0.0.1:${
      (this.server.address() as AddressInfo).port
    }${PREFIX}/`;
  }

  /** The backend's client, as the host's admin. */
  client(): KubeClient {
    const connection = {
      url: new URL(this.url),
      options: { ca: this.ca, agent: false },
    };
    return new KubeClient({
      connection: async () => connection,
      close: () => {},
    });
  }

  resetConnections(): void {
    this.sockets.forEach(socket => socket.destroy());
  }

  /** The open connections stay open, and carry nothing more. New ones work. */
  silenceConnections(): void {
    for (const socket of this.sockets) {
      socket.write = () => true;
      socket.pause();
    }
  }

  close(): void {
    this.server.close();
    this.resetConnections();
  }

  private upstream({
    url = '',
    method,
    headers,
  }: IncomingMessage): [URL, RequestOptions] {
    const path = url.startsWith(`${PREFIX}/`)
      ? url.slice(PREFIX.length)
      : '/the-prefix-is-missing';
    const pem = (key: string): Buffer =>
      Buffer.from(this.host[key] ?? '', 'base64');
    const admin = headers.authorization
      ? {}
      : { cert: pem('client-certificate-data'), key: pem('client-key-data') };
    const target = new URL(this.host.server + path);
    this.requests.push(`${method} ${path}`);
    return [
      target,
      {
        method,
        headers: { ...headers, host: target.host },
        ca: pem('certificate-authority-data'),
        ...admin,
      },
    ];
  }

  private forward(incoming: IncomingMessage, response: ServerResponse): void {
    const [target, options] = this.upstream(incoming);
    if (this.fault?.(target, response)) {
      return;
    }
    const outgoing = request(target, options, answer => {
      response
        .writeHead(Number(answer.statusCode), answer.headers)
        .flushHeaders();
      answer.on('error', () => response.destroy()).pipe(response);
    });
    outgoing.on('error', () => response.destroy());
    response.on('close', () => response.writableFinished || outgoing.destroy());
    incoming.pipe(outgoing);
  }

  private tunnel(incoming: IncomingMessage, socket: Duplex): void {
    const outgoing = request(...this.upstream(incoming));
    const headOf = ({ statusCode, headers }: IncomingMessage): string =>
      [
        `HTTP/1.1 ${statusCode} -`,
        ...Object.entries(headers).map(header => header.join(': ')),
        '',
        '',
      ].join('\r\n');
    outgoing.on('upgrade', (answer, upstream, head) => {
      socket.write(headOf(answer));
      socket.write(head);
      upstream.on('error', () => socket.destroy());
      socket.on('close', () => upstream.destroy());
      socket.pipe(upstream).pipe(socket);
    });
    outgoing.on('response', answer => socket.end(headOf(answer.resume())));
    outgoing.on('error', () => socket.destroy());
    socket.on('error', () => outgoing.destroy());
    outgoing.end();
  }
}
