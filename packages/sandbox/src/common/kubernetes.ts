import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../types.ts';
import { readText, writeJson } from './files.ts';
import {
  type Connection,
  fetchJson,
  fetchText,
  hasStatus,
  open,
} from './http.ts';
import { messageOf, waitFor } from './waitFor.ts';

export interface KubeObject {
  metadata: {
    name: string;
    namespace?: string;
    uid: string;
    resourceVersion: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
    deletionTimestamp?: string;
  };
}

export interface KubeNode extends KubeObject {
  spec: { podCIDR?: string; taints?: { key: string }[] };
  status: {
    addresses?: { type: string; address: string }[];
    daemonEndpoints?: { kubeletEndpoint: { Port: number } };
    conditions?: { type: string; status: string; lastHeartbeatTime: string }[];
  };
}

export function writeKubeconfig(
  path: string,
  { server, ca, cert, key }: Connection,
  name = 'default',
): string {
  const encode = (pem = ''): string => Buffer.from(pem).toString('base64');
  return writeJson(path, {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [
      { name, cluster: { server, 'certificate-authority-data': encode(ca) } },
    ],
    users: [
      {
        name,
        user: {
          'client-certificate-data': encode(cert),
          'client-key-data': encode(key),
        },
      },
    ],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  });
}

/** Reads a file that `writeKubeconfig` wrote. */
export function readKubeconfig(path: string): Connection {
  const { clusters, users } = JSON.parse(readText(path)) as {
    clusters: { cluster: Record<string, string> }[];
    users: { user: Record<string, string> }[];
  };
  const decode = (data: string): string =>
    Buffer.from(data, 'base64').toString();
  return {
    server: clusters[0].cluster.server,
    ca: decode(clusters[0].cluster['certificate-authority-data']),
    cert: decode(users[0].user['client-certificate-data']),
    key: decode(users[0].user['client-key-data']),
  };
}

export function waitForApi(api: Connection): Promise<void> {
  return waitFor(
    'the API server',
    async () => (await fetchText(api, { path: '/readyz' })) === 'ok',
  );
}

export function pathOf({
  apiVersion,
  kind,
  metadata,
}: {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string };
}): string {
  const group = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
  const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : '';
  const plural = `${kind.toLowerCase()}${kind.endsWith('s') ? 'es' : 's'}`;
  return `${group}${scope}/${plural}/${metadata.name}`;
}

export async function apply(
  api: Connection,
  path: string,
  body: object,
): Promise<void> {
  await fetchText(api, {
    method: 'PATCH',
    path: `${path}?fieldManager=sandbox&force=true`,
    headers: { 'content-type': 'application/apply-patch+yaml' },
    body,
  });
}

export async function patch(
  api: Connection,
  path: string,
  body: object,
): Promise<void> {
  await fetchText(api, {
    method: 'PATCH',
    path,
    headers: { 'content-type': 'application/merge-patch+json' },
    body,
  });
}

/** Gives undefined where the object does not exist. */
export async function ifFound<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (hasStatus(error, 404)) return undefined;
    throw error;
  }
}

export interface Controller<T> {
  /** The collection to watch. */
  path: string;
  /** Called for each object at the start and at each change, one call at a time. */
  reconcile(object: T, all: T[]): Promise<void>;
  removed?(object: T): Promise<void>;
}

const watchSeconds = 300;

async function listAndWatch<T extends KubeObject>(
  api: Connection,
  controller: Controller<T>,
  known: Map<string, T>,
): Promise<void> {
  const list = await fetchJson<{
    items: T[];
    metadata: { resourceVersion: string };
  }>(api, { path: controller.path });
  const forget = async (object: T): Promise<void> => {
    await controller.removed?.(object);
    known.delete(object.metadata.uid);
  };
  const listed = new Set(list.items.map(object => object.metadata.uid));
  for (const [uid, object] of known) if (!listed.has(uid)) await forget(object);
  for (const object of list.items) known.set(object.metadata.uid, object);
  for (const object of list.items)
    await ifFound(controller.reconcile(object, list.items));

  const stream = await open(api, {
    path: `${controller.path}?watch=true&timeoutSeconds=${watchSeconds}&resourceVersion=${list.metadata.resourceVersion}`,
    timeoutMs: (watchSeconds + 10) * 1000,
  });
  try {
    for await (const line of createInterface({ input: stream })) {
      const { type, object } = JSON.parse(line) as { type: string; object: T };
      if (type === 'ERROR') return;
      if (type === 'DELETED') {
        await forget(object);
      } else {
        known.set(object.metadata.uid, object);
        await ifFound(controller.reconcile(object, [...known.values()]));
      }
    }
  } finally {
    stream.destroy();
  }
}

/** Runs for as long as the process. After any failure it starts again from a fresh list. */
export async function runController<T extends KubeObject>(
  api: Connection,
  controller: Controller<T>,
  log: Log,
): Promise<never> {
  const known = new Map<string, T>();
  for (;;) {
    try {
      await listAndWatch(api, controller, known);
    } catch (error) {
      log(`Watching ${controller.path} again after: ${messageOf(error)}`);
      await sleep(500);
    }
  }
}
