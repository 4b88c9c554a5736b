import { join } from 'node:path';
import { runController } from '../../common/kubernetes.ts';
import type { Options } from '../Options.ts';
import {
  defaultDataDir,
  log,
  nodeDir,
  nodeIpsOf,
  nodeNameOf,
  requestShutdown,
  requireWritable,
} from '../runtime.ts';
import { cniConfigDir, startContainerRuntime } from './containerRuntime.ts';
import { joinCluster } from './joinCluster.ts';
import { announceAddress, requireOwnAddress } from './nodeAddress.ts';
import { startKubelet, startKubeProxy } from './nodeComponents.ts';
import { masqueradeOutbound, podNetworkController } from './podNetwork.ts';
import { prepareKernel } from './prepareKernel.ts';

export async function runAgent(options: Options): Promise<void> {
  const agentDir = join(options.text('data-dir') ?? defaultDataDir, 'agent');
  [agentDir, nodeDir, '/var/lib/kubelet', '/var/log', '/run'].forEach(
    requireWritable,
  );
  prepareKernel();
  const [membership] = await Promise.all([
    joinCluster(options, agentDir),
    startContainerRuntime(options, agentDir),
  ]);
  const { api, cluster, controller } = membership;
  const startedAt = Date.now();
  startKubelet(options, agentDir, membership);
  if (cluster.hasKubeProxy) startKubeProxy(options, agentDir, membership);
  log('the agent is up');
  const [name, addresses] = [nodeNameOf(options), nodeIpsOf(options)];
  const asNode = { ...api, ...membership.kubelet };
  await announceAddress(asNode, name, addresses[0]);
  if (cluster.hasNetworkPolicy)
    requireOwnAddress(asNode, name, addresses, startedAt).catch(
      requestShutdown,
    );
  if (!cluster.hasPodNetwork) return;
  await masqueradeOutbound(cluster.clusterCidr);
  await runController(
    { ...api, ...controller },
    podNetworkController(name, cniConfigDir(agentDir)),
    log,
  );
}
