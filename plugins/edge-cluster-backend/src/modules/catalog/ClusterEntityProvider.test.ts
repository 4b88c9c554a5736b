import { mockServices } from '@backstage/backend-test-utils';
import type { Entity } from '@backstage/catalog-model';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import { MemoryApi } from '../scaffolder/__testUtils__/MemoryApi';
import { ClusterEntityProvider } from './ClusterEntityProvider';
import { toEntity } from './toEntity';

async function setUp(api: MemoryApi, entities: Entity[] = []) {
  const provider = new ClusterEntityProvider({
    api,
    auth: mockServices.auth(),
    catalog: catalogServiceMock({ entities }),
  });
  const applyMutation = jest.fn();
  await provider.connect({ applyMutation, refresh: jest.fn() });
  const sync = () => provider.sync(new AbortController().signal);
  return { applyMutation, sync };
}

const named = (name: string) => ({ entity: { metadata: { name } } });

describe('ClusterEntityProvider', () => {
  let api: MemoryApi;
  beforeEach(async () => {
    api = new MemoryApi();
    await api.createCluster({
      name: 'a',
      owner: 'retail',
      system: 'tills',
      description: 'Tills',
      labels: { region: 'north' },
    });
    await api.createCluster({ name: 'b', owner: 'retail' });
    await api.createCluster({ name: 'c', owner: 'retail', host: 'far' });
  });

  it('provides every page, and clusters that are being deleted', async () => {
    await api.deleteCluster('b');
    const { applyMutation, sync } = await setUp(api);
    await sync();
    const [{ type, entities }] = applyMutation.mock.lastCall;
    expect(type).toBe('full');
    expect(entities).toMatchObject(['a', 'b', 'c'].map(named));
    expect(entities[0]).toEqual({
      locationKey: 'edge-cluster',
      entity: {
        apiVersion: 'backstage.io/v1alpha1',
        kind: 'Resource',
        metadata: {
          namespace: 'default',
          name: 'a',
          description: 'Tills',
          labels: { region: 'north' },
          annotations: {
            'backstage.io/managed-by-location': 'edge-cluster:a',
            'backstage.io/managed-by-origin-location': 'edge-cluster:a',
            'edgecluster.dev/cluster': 'a',
            'edgecluster.dev/id': 'id1',
            'edgecluster.dev/host': 'default',
          },
        },
        spec: {
          type: 'kubernetes-cluster',
          owner: 'group:default/retail',
          system: 'system:default/tills',
        },
      },
    });
  });

  it.each(['after a restart', 'before the catalog shows the entities'])(
    'with a host down, removes only what left a healthy host, %s',
    async moment => {
      const restarted = moment === 'after a restart';
      const inCatalog = [...api.clusters.values()].map(toEntity);
      const { applyMutation, sync } = await setUp(
        api,
        restarted ? inCatalog : [],
      );
      if (!restarted) {
        await sync();
      }
      api.unavailableHosts = ['far'];
      api.clusters.delete('b');
      await api.createCluster({ name: 'd', owner: 'retail' });
      await sync();
      expect(applyMutation.mock.lastCall[0]).toMatchObject({
        type: 'delta',
        added: ['a', 'd'].map(named),
        removed: [{ entityRef: 'resource:default/b' }],
      });
    },
  );

  it('changes nothing when a page fails', async () => {
    const firstPage = await api.listClusters();
    jest
      .spyOn(api, 'listClusters')
      .mockResolvedValueOnce(firstPage)
      .mockRejectedValueOnce(new Error('reset'));
    const { applyMutation, sync } = await setUp(api);
    await expect(sync()).rejects.toThrow('reset');
    expect(applyMutation).not.toHaveBeenCalled();
  });
});
