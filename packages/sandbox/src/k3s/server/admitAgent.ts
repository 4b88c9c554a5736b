import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import {
  type Connection,
  fetchJson,
  fetchText,
  HttpError,
} from '../../common/http.ts';
import { ifFound } from '../../common/kubernetes.ts';
import { type JoinAnswer, joinRequest } from '../join.ts';
import { authorization } from '../token.ts';
import { certifiedCaller } from './ApiProxy.ts';
import type { Server } from './controlPlane.ts';
import { checkNodePassword } from './nodePasswords.ts';

/** A node's own certificate counts for as long as its Node exists. After that it is refused, even beside a token. */
async function isReturningNode(
  api: Connection,
  request: IncomingMessage,
  nodeName: string,
): Promise<boolean> {
  const caller = certifiedCaller(request);
  if (!caller?.groups.includes('system:nodes')) return false;
  if (caller.name !== `system:node:${nodeName}`)
    throw new HttpError(400, 'header node name does not match auth node name');
  if (!(await ifFound(fetchText(api, { path: `/api/v1/nodes/${nodeName}` }))))
    throw new HttpError(401, "the certificate's node does not exist");
  return true;
}

async function hasBootstrapToken(
  api: Connection,
  { headers }: IncomingMessage,
): Promise<boolean> {
  const token = /^Bearer (.+)$/.exec(headers.authorization ?? '')?.[1];
  if (!token) return false;
  const { status } = await fetchJson<{
    status: { user?: { groups?: string[] } };
  }>(api, {
    method: 'POST',
    path: '/apis/authentication.k8s.io/v1/tokenreviews',
    body: { spec: { token } },
  });
  return status.user?.groups?.includes('system:bootstrappers') ?? false;
}

/** Checks an agent's credentials and node password, and gives it its certificates. */
export async function admitAgent(
  { settings, pki }: Server,
  api: Connection,
  request: IncomingMessage,
): Promise<JoinAnswer> {
  const { data } = joinRequest.safeParse(await json(request));
  if (!data)
    throw new HttpError(400, 'the node name, address or password is not valid');
  const { nodeName, nodePassword, nodeIps } = data;
  const isAllowed =
    request.headers.authorization ===
      authorization({ kind: 'password', secret: settings.agentPassword }) ||
    (await isReturningNode(api, request, nodeName)) ||
    (await hasBootstrapToken(api, request));
  if (!isAllowed) throw new HttpError(401, 'not authorized');
  await checkNodePassword(api, nodeName, nodePassword);
  return {
    cluster: settings.cluster,
    clientCa: pki.authority('client-ca').cert,
    kubeletServing: await pki.serving(nodeName, [
      nodeName,
      'localhost',
      '127.0.0.1',
      ...nodeIps,
    ]),
    kubelet: await pki.client({
      commonName: `system:node:${nodeName}`,
      groups: ['system:nodes'],
    }),
    kubeProxy: await pki.client({ commonName: 'system:kube-proxy' }),
    controller: await pki.client({ commonName: 'system:k3s-controller' }),
  };
}
