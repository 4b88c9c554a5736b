import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readText, writeText } from '../../common/files.ts';
import { type Connection, fetchJson, fetchText } from '../../common/http.ts';
import { hasPair, readPair, writePair } from '../../common/pki.ts';
import { messageOf } from '../../common/waitFor.ts';
import { type JoinAnswer, joinPath, type JoinRequest } from '../join.ts';
import type { Options } from '../Options.ts';
import { log, nodeDir, nodeIpsOf, nodeNameOf } from '../runtime.ts';
import { authorization, checkCaHash, parseToken } from '../token.ts';

export interface Membership extends JoinAnswer {
  /** The server, with no identity yet. */
  api: Connection;
}

/** An agent waits for ever, for a server that is down as for one that refuses it. */
async function persist<T>(what: string, attempt: () => Promise<T>): Promise<T> {
  let lastReason = '';
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const reason = messageOf(error);
      if (reason !== lastReason) log(`waiting for ${what}: ${reason}`);
      lastReason = reason;
      await sleep(500);
    }
  }
}

function nodePassword(): string {
  const path = join(nodeDir, 'password');
  if (!existsSync(path))
    writeText(path, `${randomBytes(16).toString('hex')}\n`);
  return readText(path).trim();
}

/** k3s opens a tunnel to each address listed there before its node is of any use. */
async function requireApiEndpoints(api: Connection): Promise<void> {
  const { items } = await fetchJson<{
    items: { endpoints?: unknown[] | null }[];
  }>(api, {
    path: '/apis/discovery.k8s.io/v1/namespaces/default/endpointslices?labelSelector=kubernetes.io/service-name%3Dkubernetes',
  });
  if (!items.some(slice => slice.endpoints?.length))
    throw new Error('none is listed');
}

export async function joinCluster(
  options: Options,
  agentDir: string,
): Promise<Membership> {
  const server = options.text('server');
  if (!server?.startsWith('https://') || !URL.canParse(server))
    throw new Error('server must be an https:// URL');
  const tokenText = options.secret('token');
  if (!tokenText) throw new Error('an agent needs token or token-file');
  const token = parseToken(tokenText);

  const ca = await persist("the server's CA", () =>
    fetchText({ server, ca: undefined }, { path: '/cacerts', timeoutMs: 3000 }),
  );
  checkCaHash(token, ca);
  const api = { server, ca };

  // With the certificate of its last start, a node comes back after its token has expired.
  const identityPath = join(agentDir, 'client-kubelet');
  const identity = hasPair(identityPath) ? readPair(identityPath) : {};
  const body: JoinRequest = {
    nodeName: nodeNameOf(options),
    nodeIps: nodeIpsOf(options),
    nodePassword: nodePassword(),
  };
  const answer = await persist('the server to admit this node', () =>
    fetchJson<JoinAnswer>(
      { ...api, ...identity },
      {
        method: 'POST',
        path: joinPath,
        headers: { authorization: authorization(token) },
        body,
      },
    ),
  );
  writeText(join(agentDir, 'server-ca.crt'), ca);
  writePair(identityPath, answer.kubelet);
  await persist('the endpoints of the default/kubernetes Service', () =>
    requireApiEndpoints({ ...api, ...answer.controller }),
  );
  return { ...answer, api };
}
