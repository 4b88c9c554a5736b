import { setTimeout as sleep } from 'node:timers/promises';
import { fetchJson, type Connection } from '../../common/http.ts';
import {
  patch,
  runController,
  type KubeNode,
} from '../../common/kubernetes.ts';
import { messageOf } from '../../common/waitFor.ts';
import { internalIpAnnotation } from '../join.ts';
import { splitArgument } from '../mergeArguments.ts';
import type { Options } from '../Options.ts';
import { log } from '../runtime.ts';

const nodesPath = '/api/v1/nodes';
const uninitialized = 'node.cloudprovider.kubernetes.io/uninitialized';

function updateEveryMs(options: Options): number {
  const [, value = '60s'] =
    options
      .list('kube-cloud-controller-manager-arg')
      .map(splitArgument)
      .find(([name]) => name === 'node-status-update-frequency') ?? [];
  if (!/^\d+s$/.test(value))
    throw new Error('give node-status-update-frequency in whole seconds');
  return parseInt(value, 10) * 1000;
}

async function updateAddresses(
  api: Connection,
  { metadata, status }: KubeNode,
): Promise<void> {
  const { name, resourceVersion, annotations } = metadata;
  const address = annotations?.[internalIpAnnotation];
  if (!address || status.addresses?.[0]?.address === address) return;
  const addresses = [
    { type: 'InternalIP', address },
    { type: 'Hostname', address: name },
  ];
  await patch(api, `${nodesPath}/${name}/status`, {
    metadata: { resourceVersion },
    status: { addresses },
  });
}

async function initialize(
  api: Connection,
  { metadata, spec: { taints = [] } }: KubeNode,
): Promise<void> {
  const { name, resourceVersion, annotations } = metadata;
  const rest = taints.filter(({ key }) => key !== uninitialized);
  if (rest.length < taints.length && annotations?.[internalIpAnnotation]) {
    await patch(api, `${nodesPath}/${name}`, {
      metadata: { resourceVersion },
      spec: { taints: rest },
    });
  }
}

/** Like k3s's, it opens a new node at once, but follows a node's changed address only on a timer. */
export async function runCloudController(
  options: Options,
  api: Connection,
): Promise<never> {
  const intervalMs = updateEveryMs(options);
  void runController<KubeNode>(
    api,
    { path: nodesPath, reconcile: node => initialize(api, node) },
    log,
  );
  for (; ; await sleep(intervalMs)) {
    try {
      const { items } = await fetchJson<{ items: KubeNode[] }>(api, {
        path: `${nodesPath}?resourceVersion=0`,
      });
      await Promise.all(items.map(node => updateAddresses(api, node)));
    } catch (error) {
      log(`nodes' addresses stay as they are: ${messageOf(error)}`);
    }
  }
}
