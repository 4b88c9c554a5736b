import { mockCredentials, mockServices } from '@backstage/backend-test-utils';
import type { Entity } from '@backstage/catalog-model';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { ScriptedApi, testCluster } from '../shared/__testUtils__/ScriptedApi';
import { ClusterEntityProvider } from './ClusterEntityProvider';
import { toEntity } from './toEntity';

async function setUp(api: ScriptedApi, entities: Entity[] = []) {
  const catalog = catalogServiceMock({ entities });
  const provider = new ClusterEntityProvider({
    api: api.client,
    auth: mockServices.auth(),
    catalog,
  });
  const applyMutation = jest.fn();
  await provider.connect({ applyMutation, refresh: jest.fn() });
  const sync = () => provider.sync(new AbortController().signal);
  const needsRepair = () => provider.needsRepair(new AbortController().signal);
  return { applyMutation, catalog, needsRepair, sync };
}

const named = (name: string) => ({ entity: { metadata: { name } } });

describe('ClusterEntityProvider', () => {
  const a = testCluster({
    owner: 'retail',
    system: 'tills',
    description: 'Tills',
    labels: { region: 'north' },
  });
  const b = testCluster({ name: 'b' });
  const c = testCluster({ name: 'c', host: 'far' });
  let api: ScriptedApi;

  /** Answers with the first cluster on one page, and the rest on the next. */
  function list([first, ...rest]: Cluster[], unavailableHosts: string[] = []) {
    api.routes.listClusters.mockImplementation(({ query }) =>
      query.cursor === 'next'
        ? { items: rest, pageInfo: {}, unavailableHosts }
        : {
            items: [first],
            pageInfo: { nextCursor: 'next' },
            unavailableHosts,
          },
    );
  }

  beforeEach(() => {
    api = new ScriptedApi();
    list([a, b, c]);
  });

  it('links each cluster with shared nodes to its own URLs', async () => {
    list([a, { ...b, workers: { shared: true } }]);
    const url = 'https://web.apps.localhost';
    api.routes.listFleetUrls.mockReturnValue({
      items: [{ cluster: 'b', namespace: 'shop', name: 'web', url }],
    });
    const { applyMutation, sync } = await setUp(api);
    await sync();
    const [{ entities }] = applyMutation.mock.lastCall;
    expect(
      entities.map(({ entity }: { entity: Entity }) => entity.metadata.links),
    ).toEqual([undefined, [{ url, title: 'web' }]]);
  });

  it('provides every page, and clusters that are being deleted', async () => {
    list([a, { ...b, status: { ...b.status, phase: 'Deleting' } }, c]);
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
      const inCatalog = [a, b, c].map(toEntity);
      const { applyMutation, sync } = await setUp(
        api,
        restarted ? inCatalog : [],
      );
      if (!restarted) {
        await sync();
      }
      list([a, testCluster({ name: 'd' })], ['far']);
      await sync();
      expect(applyMutation.mock.lastCall[0]).toMatchObject({
        type: 'delta',
        added: ['a', 'd'].map(named),
        removed: [{ entityRef: 'resource:default/b' }],
      });
    },
  );

  it('changes nothing when a page fails', async () => {
    api.routes.listClusters
      .mockReturnValueOnce({ items: [a], pageInfo: { nextCursor: 'next' } })
      .mockRejectedValueOnce(new Error('reset'));
    const { applyMutation, sync } = await setUp(api);
    await expect(sync()).rejects.toThrow('reset');
    expect(applyMutation).not.toHaveBeenCalled();
  });

  it.each([
    ['every host is up', [a, b, c], []],
    ['another host is down', [a, b], ['far']],
  ])(
    'notices an entity that a user has unregistered, while %s',
    async (_, clusters, unavailableHosts) => {
      const entities = [a, b, c].map(toEntity);
      entities[1].metadata.uid = 'uid-of-b';
      list(clusters, unavailableHosts);
      const { catalog, needsRepair, sync } = await setUp(api, entities);
      await sync();
      expect(await needsRepair()).toBe(false);

      await catalog.removeEntityByUid('uid-of-b', {
        credentials: mockCredentials.user(),
      });

      expect(await needsRepair()).toBe(true);
    },
  );

  it('asks less and less often for an entity that the catalog never takes', async () => {
    const { needsRepair, sync } = await setUp(api, [a, b].map(toEntity));
    await sync();
    const answers = [];
    for (let check = 0; check < 8; check++) {
      answers.push(Number(await needsRepair()));
    }
    expect(answers.join('')).toBe('11010001');
  });
});
