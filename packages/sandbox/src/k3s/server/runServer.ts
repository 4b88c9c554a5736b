import { dirname, join } from 'node:path';
import { fetchJson } from '../../common/http.ts';
import {
  type KubeNode,
  runController,
  waitForApi,
  writeKubeconfig,
} from '../../common/kubernetes.ts';
import { waitFor } from '../../common/waitFor.ts';
import type { Options } from '../Options.ts';
import { log, nodeDir, requireWritable } from '../runtime.ts';
import { checkOverwritable } from './bootstrapData.ts';
import { runCloudController } from './cloudController.ts';
import { startApiServer, startControllers } from './controlPlane.ts';
import { syncBootstrapData } from './datastore.ts';
import { startEgressProxy } from './egressProxy.ts';
import { deployManifests } from './manifests.ts';
import { nodePasswordController } from './nodePasswords.ts';
import { ServerPki } from './ServerPki.ts';
import { serverSettings } from './serverSettings.ts';
import { startSupervisor } from './supervisor.ts';

export async function runServer(options: Options): Promise<void> {
  const settings = serverSettings(options);
  const serverDir = join(settings.dataDir, 'server');
  [
    ...['tls', 'cred', 'manifests'].map(name => join(serverDir, name)),
    join(settings.dataDir, 'agent'),
    dirname(settings.kubeconfigPath),
    nodeDir,
  ].forEach(requireWritable);
  if (!process.env.PATH?.split(':').includes('/bin')) {
    throw new Error(
      'PATH must hold /bin: even a server with no agent looks there for host-local',
    );
  }
  checkOverwritable(serverDir);
  await syncBootstrapData(options, settings, serverDir);

  const pki = new ServerPki(serverDir);
  const server = { options, settings, pki };
  const api = pki.connection(
    await pki.client({
      commonName: 'system:admin',
      groups: ['system:masters'],
    }),
  );
  let isUp = false;
  const listNodes = async (): Promise<KubeNode[]> => {
    const path = '/api/v1/nodes?resourceVersion=0';
    return (await fetchJson<{ items: KubeNode[] }>(api, { path })).items;
  };
  await startApiServer(
    server,
    options.text('egress-selector-mode') === 'disabled'
      ? {}
      : await startEgressProxy(serverDir, listNodes),
  );
  await startSupervisor(server, api, () => isUp);
  writeKubeconfig(join(serverDir, 'cred/admin.kubeconfig'), api);
  writeKubeconfig(settings.kubeconfigPath, {
    ...api,
    server: `https://127.0.0.1:${settings.port}`,
  });

  await waitForApi(api);
  await startControllers(server);
  await waitFor('the packaged manifests to be accepted', () =>
    deployManifests(server, api).then(() => true),
  );
  isUp = true;
  log('the server is up');
  await Promise.all([
    runController(api, nodePasswordController(api), log),
    settings.cluster.hasCloudController && runCloudController(options, api),
  ]);
}
