import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { writeJson } from '../../common/files.ts';
import type { Flags } from '../../common/flags.ts';
import type { KubeNode } from '../../common/kubernetes.ts';
import { internalIpAnnotation } from '../join.ts';

/** k3s reaches a Node's kubelet only through the tunnel of that Node's agent. Any other target it also dials itself. */
function lacksTunnel(nodes: KubeNode[], host: string, port: number): boolean {
  const owners = nodes.filter(
    ({ status }) =>
      status.daemonEndpoints?.kubeletEndpoint.Port === port &&
      status.addresses?.some(({ address }) => address === host),
  );
  const hasAgent = ({ metadata }: KubeNode): boolean =>
    Boolean(metadata.annotations?.[internalIpAnnotation]);
  return owners.length > 0 && !owners.some(hasAgent);
}

/** Stands between the API server and the cluster, as k3s's tunnel server does. It gives the API server's flags. */
export async function startEgressProxy(
  serverDir: string,
  listNodes: () => Promise<KubeNode[]>,
): Promise<Flags> {
  const udsName = `${serverDir}/egress.sock`;
  const server = createServer().on('connect', async ({ url }, client) => {
    const refuse = (): void =>
      void client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    client.on('error', () => undefined);
    try {
      const [, host, port] = /^\[?(.*?)\]?:(\d+)$/.exec(String(url)) ?? [];
      if (lacksTunnel(await listNodes(), host, Number(port))) {
        refuse();
        return;
      }
      const target = connect({
        host,
        port: Number(port),
        allowHalfOpen: true,
        noDelay: true,
      });
      await once(target, 'connect');
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(client, target, client, () => undefined);
    } catch {
      refuse();
    }
  });
  rmSync(udsName, { force: true });
  await once(server.listen(udsName).unref(), 'listening');
  const connection = {
    proxyProtocol: 'HTTPConnect',
    transport: { uds: { udsName } },
  };
  return {
    'enable-aggregator-routing': true,
    'egress-selector-config-file': writeJson(`${serverDir}/egress.json`, {
      apiVersion: 'apiserver.k8s.io/v1beta1',
      kind: 'EgressSelectorConfiguration',
      egressSelections: [{ name: 'cluster', connection }],
    }),
  };
}
