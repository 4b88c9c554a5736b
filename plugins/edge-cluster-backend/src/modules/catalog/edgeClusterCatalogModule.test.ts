import { setTimeout as sleep } from 'node:timers/promises';
import { schedulerServiceFactory } from '@backstage/backend-defaults/scheduler';
import {
  coreServices,
  createBackendPlugin,
} from '@backstage/backend-plugin-api';
import { startTestBackend } from '@backstage/backend-test-utils';
import catalogPlugin from '@backstage/plugin-catalog-backend';
import { testCluster } from '../shared/__testUtils__/ScriptedApi';
import { edgeClusterCatalogModule } from './edgeClusterCatalogModule';

const apiWithOneCluster = createBackendPlugin({
  pluginId: 'edge-cluster',
  register: env =>
    env.registerInit({
      deps: { router: coreServices.httpRouter },
      init: async ({ router }) =>
        router.use((_, response) => {
          response.json({
            items: [testCluster()],
            pageInfo: {},
            unavailableHosts: [],
          });
        }),
    }),
});

it('has the entity back in the real catalog within seconds of its being unregistered', async () => {
  const backend = await startTestBackend({
    features: [
      catalogPlugin,
      edgeClusterCatalogModule,
      apiWithOneCluster,
      schedulerServiceFactory,
    ],
  });
  const entities = `http://127.0.0.1:${backend.server.port()}/api/catalog/entities`;
  async function uidWithin(seconds: number): Promise<string> {
    for (
      const end = Date.now() + seconds * 1000;
      Date.now() < end;
      await sleep(200)
    ) {
      const response = await fetch(`${entities}/by-name/resource/default/a`);
      if (response.ok) {
        return (await response.json()).metadata.uid;
      }
    }
    throw new Error(`There is no entity after ${seconds} s`);
  }

  try {
    const uid = await uidWithin(30);
    await fetch(`${entities}/by-uid/${uid}`, { method: 'DELETE' });

    expect(await uidWithin(20)).not.toBe(uid);
  } finally {
    await backend.stop();
  }
}, 90_000);
