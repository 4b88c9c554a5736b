import { fetchJson, type Connection } from '../../common/http.ts';
import { patch, type KubeNode } from '../../common/kubernetes.ts';
import { waitFor } from '../../common/waitFor.ts';
import { internalIpAnnotation } from '../join.ts';

const foreverMs = 2 ** 31;

/** Tells the cloud controller this node's address, once the kubelet has registered the node. */
export function announceAddress(
  api: Connection,
  name: string,
  address: string,
): Promise<void> {
  const metadata = { annotations: { [internalIpAnnotation]: address } };
  return waitFor(
    'the node to be registered',
    () => patch(api, `/api/v1/nodes/${name}`, { metadata }).then(() => true),
    foreverMs,
  );
}

/** k3s's network policy controller waits for the kubelet's first report, and fails if the Node's address is not this machine's. */
export async function requireOwnAddress(
  api: Connection,
  name: string,
  own: string[],
  startedAt: number,
): Promise<void> {
  let address = '';
  await waitFor(
    "the kubelet's first report",
    async () => {
      const { status } = await fetchJson<KubeNode>(api, {
        path: `/api/v1/nodes/${name}`,
      });
      const ready = status.conditions?.find(({ type }) => type === 'Ready');
      address =
        status.addresses?.find(({ type }) => type === 'InternalIP')?.address ??
        '';
      return Date.parse(ready?.lastHeartbeatTime ?? '') >= startedAt - 1000;
    },
    foreverMs,
  );
  if (!own.includes(address)) {
    throw new Error(
      'failed to start networking: failed to find interface with specified node ip',
    );
  }
}
