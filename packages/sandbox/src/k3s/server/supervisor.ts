import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { type Connection, HttpError } from '../../common/http.ts';
import { messageOf } from '../../common/waitFor.ts';
import { joinPath } from '../join.ts';
import { nodeIpsOf, nodeNameOf } from '../runtime.ts';
import { admitAgent } from './admitAgent.ts';
import { ApiProxy } from './ApiProxy.ts';
import type { Server } from './controlPlane.ts';

function servingNames({ options, settings }: Server): string[] {
  return [
    ...options.items('tls-san'),
    ...options.items('node-external-ip'),
    ...nodeIpsOf(options),
    nodeNameOf(options),
    settings.apiServiceIp,
    ...[
      'localhost',
      '127.0.0.1',
      '::1',
      'kubernetes',
      'kubernetes.default',
      'kubernetes.default.svc',
    ],
    `kubernetes.default.svc.${settings.cluster.clusterDomain}`,
  ];
}

/** Listens on the public port: answers k3s's own routes, and passes all others to the API server. */
export async function startSupervisor(
  server: Server,
  api: Connection,
  admitsAgents: () => boolean,
): Promise<void> {
  const { pki, settings } = server;
  const proxy = new ApiProxy(pki.connection(await pki.frontProxy()));
  const routes: Record<string, (request: IncomingMessage) => Promise<string>> =
    {
      '/ping': async () => 'pong',
      '/cacerts': async () => pki.authority('server-ca').cert,
      [joinPath]: async request => {
        if (!admitsAgents()) throw new HttpError(503, 'runtime core not ready');
        return JSON.stringify(await admitAgent(server, api, request));
      },
    };
  const handle = (request: IncomingMessage, response: ServerResponse): void => {
    const route = routes[request.url ?? ''];
    if (!route) {
      proxy.forward(request, response);
      return;
    }
    route(request).then(
      text => response.end(text),
      error =>
        response
          .writeHead(error instanceof HttpError ? error.status : 500)
          .end(messageOf(error)),
    );
  };
  const listener = createServer(
    {
      ...(await pki.serving('k3s', servingNames(server))),
      ca: pki.authority('client-ca').cert,
      requestCert: true,
      rejectUnauthorized: false,
      keepAliveTimeout: 3_600_000,
    },
    handle,
  );
  // k3s answers 401 to a certificate of a replaced CA. Node.js would reset that connection,
  // unless reading the certificate clears OpenSSL's error about its signature.
  listener.on('secureConnection', socket => socket.getPeerX509Certificate());
  listener.on('upgrade', (request, socket, head) =>
    proxy.upgrade(request, socket, head),
  );
  await once(listener.listen(settings.port), 'listening');
}
