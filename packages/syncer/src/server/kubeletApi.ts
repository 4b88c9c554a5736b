// The cluster's API server calls the syncer as it would a kubelet. Each call goes on to the twin, through the host's API.
import type { ClientRequest, IncomingMessage, ServerResponse } from 'node:http';
import { type Duplex, pipeline } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import type { Context } from '../Context.ts';
import { ApiError, TIMEOUT_MS } from '../kube/Api.ts';
import { Kinds, pathOf } from '../kube/objects.ts';
import { hostName, inOwnNames } from '../names.ts';
import { isTwinOf } from '../twins.ts';

const SUBRESOURCES = new Map([
  ['containerLogs', 'log'],
  ['exec', 'exec'],
  ['attach', 'attach'],
  ['portForward', 'portforward'],
]);

/** The parameters that a kubelet and an API server name differently. */
const PARAMETERS = new Map([
  ['input', 'stdin'],
  ['output', 'stdout'],
  ['error', 'stderr'],
  ['port', 'ports'],
]);

const STREAM_HEADERS =
  /^(connection|upgrade|x-stream-protocol-version|sec-websocket-.*)$/;

function hostPath(
  { config, tenant, host }: Context,
  incoming: IncomingMessage,
): string {
  const socket = incoming.socket as TLSSocket;
  if (
    !socket.authorized ||
    socket.getPeerCertificate().subject?.CN !== config.kubeletClient
  ) {
    throw new ApiError(401, "only the cluster's API server may call its node");
  }
  const url = new URL(String(incoming.url), 'https://node');
  const [, route, namespace, name = '', container] = url.pathname.split('/');
  const subresource = SUBRESOURCES.get(route);
  if (!subresource) {
    throw new ApiError(404, `shared nodes do not serve /${route}`);
  }
  const key = hostName({ namespace, name });
  if (!isTwinOf(host.pods.get(key), tenant.pods.get(key))) {
    throw new ApiError(
      400,
      `the pod ${name} is not on the host, and neither is its log`,
    );
  }
  const query = new URLSearchParams(container ? { container } : {});
  for (const [parameter, value] of url.searchParams) {
    query.append(PARAMETERS.get(parameter) ?? parameter, value);
  }
  const twin = { namespace: config.namespace, name: key };
  return `${pathOf(Kinds.Pod, twin, subresource)}?${query}`;
}

/** Resolves once the host has begun to answer. After that, a log or a shell may stay open for as long as its caller does. */
function callHost(
  context: Context,
  incoming: IncomingMessage,
): Promise<{ response: IncomingMessage; socket?: Duplex; head?: Buffer }> {
  const headers = Object.entries(incoming.headers).filter(([name]) =>
    STREAM_HEADERS.test(name),
  );
  const outgoing: ClientRequest = context.hostApi.open(
    hostPath(context, incoming),
    {
      method: incoming.method,
      headers: {
        ...Object.fromEntries(headers),
        // Older API servers do not split a joined list of protocols.
        'x-stream-protocol-version':
          incoming.headersDistinct['x-stream-protocol-version'] ?? [],
      },
    },
  );
  const timer = setTimeout(
    () => outgoing.destroy(new Error('the host does not answer')),
    TIMEOUT_MS,
  );
  return new Promise<Awaited<ReturnType<typeof callHost>>>((resolve, reject) =>
    outgoing
      .on('upgrade', (response, socket, head) =>
        resolve({ response, socket, head }),
      )
      .on('response', response =>
        response.statusCode === 200
          ? resolve({ response })
          : ApiError.from(response).then(reject, reject),
      )
      .on('error', reject)
      .end(),
  ).finally(() => clearTimeout(timer));
}

function failureOf(error: unknown): [status: number, message: string] {
  const status = error instanceof ApiError ? error.code : 502;
  return [status, inOwnNames((error as Error).message)];
}

export async function relayLog(
  context: Context,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  try {
    const { response } = await callHost(context, incoming);
    outgoing.writeHead(200, { 'content-type': 'text/plain' }).flushHeaders();
    pipeline(response, outgoing, () => {});
  } catch (error) {
    const [status, message] = failureOf(error);
    outgoing.writeHead(status).end(message);
  }
}

/** Relays exec, attach and port-forward as bytes, so it works with any protocol that both API servers know. */
export async function relayStream(
  context: Context,
  incoming: IncomingMessage,
  client: Duplex,
  clientHead: Buffer,
): Promise<void> {
  client.on('error', () => {});
  try {
    const { response, socket, head } = await callHost(context, incoming);
    if (!socket) {
      response.destroy();
      throw new ApiError(400, 'this call takes no upgrade');
    }
    const headers = Object.entries(response.headers).map(
      ([name, value]) => `${name}: ${value}\r\n`,
    );
    client.write(`HTTP/1.1 101 Switching Protocols\r\n${headers.join('')}\r\n`);
    client.write(head);
    socket.write(clientHead);
    pipeline(client, socket, () => {});
    pipeline(socket, client, () => {});
  } catch (error) {
    const [status, message] = failureOf(error);
    const length = Buffer.byteLength(message);
    client.end(
      `HTTP/1.1 ${status} Error\r\nconnection: close\r\ncontent-length: ${length}\r\n\r\n${message}`,
    );
  }
}
