import { mockCredentials, mockServices } from '@backstage/backend-test-utils';
import type {
  Cluster,
  IssuedKubeconfig,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { stringify } from 'yaml';
import { sleep } from '../../util/timing';
import { SUPPLIER_TIMES, TenantSupplier } from './TenantSupplier';

const cluster = (name: string, fields = {}, status = {}) =>
  ({
    name,
    id: `id-${name}`,
    ...fields,
    status: { endpoint: `https://${name}`, apiFirstUpAt: 'once', ...status },
  } as Cluster);

/** An API whose faults a test sets. The real one is in the end-to-end test. */
function supplying(clusters: Cluster[], times = {}) {
  const state = {
    clusters,
    grants: [] as Array<IssuedKubeconfig & { cluster: string }>,
    issued: 0,
    lifeMs: 60_000,
    isDown: false,
  };
  const page = <Item>(items: Item[]) => {
    if (state.isDown) {
      throw new Error('down');
    }
    return { items, totalItems: items.length, pageInfo: {} };
  };
  const supplier = new TenantSupplier(
    {
      auth: mockServices.auth(),
      logger: mockServices.logger.mock(),
      configured: {
        getClusters: async () => [
          { name: 'central', url: 'https://configured', authMetadata: {} },
        ],
      },
      api: {
        listClusters: async () => ({
          ...page(state.clusters),
          unavailableHosts: [],
        }),
        listKubeconfigs: async name =>
          name === 'silent'
            ? new Promise(() => {})
            : page(state.grants.filter(grant => grant.cluster === name)),
        revokeKubeconfig: async (_name, id) => {
          state.grants = state.grants.filter(grant => grant.id !== id);
        },
        createKubeconfig: async name => {
          const id = `token-${++state.issued}`;
          const grant = {
            id,
            cluster: name,
            expiresAt: new Date(Date.now() + state.lifeMs).toISOString(),
            kubeconfig: stringify({
              clusters: [{ cluster: { 'certificate-authority-data': 'ca' } }],
              users: [{ user: { token: name === 'tokenless' ? '' : id } }],
            }),
          } as (typeof state.grants)[number];
          state.grants.unshift(grant);
          return grant;
        },
      },
    },
    { ...SUPPLIER_TIMES, maxWaitMs: 200, ...times },
  );
  const get = async () =>
    (await supplier.getClusters({ credentials: mockCredentials.user() })).map(
      ({ name, authMetadata }) =>
        `${name} ${authMetadata.serviceAccountToken ?? ''}`.trim(),
    );
  return { state, get };
}

const ALWAYS = { listMs: 0, checkMs: 0 };

it('adds the clusters that can answer, with one token for all callers', async () => {
  const { get } = supplying([
    cluster('store'),
    cluster('central'),
    cluster('asleep', { sleeping: true }),
    cluster('new', {}, { apiFirstUpAt: undefined }),
    cluster('going', {}, { phase: 'Deleting' }),
    cluster('silent'),
    cluster('tokenless'),
  ]);
  const expected = ['central', 'store token-1'];
  expect(await Promise.all([get(), get()])).toEqual([expected, expected]);
  expect(await get()).toEqual(expected);
});

it('takes a new token when its own is revoked, or the cluster is another', async () => {
  const { state, get } = supplying([cluster('store')], ALWAYS);
  await get();
  expect(await get()).toContain('store token-1');
  state.grants = [];
  expect(await get()).toContain('store token-2');
  state.clusters = [cluster('store', { id: 'anew' })];
  expect(await get()).toContain('store token-3');
});

it('renews at half life, and keeps only the newest tokens', async () => {
  const { state, get } = supplying([cluster('store')], ALWAYS);
  state.lifeMs = -1;
  for (let count = 0; count < 30; count++) {
    expect(await get()).toEqual(['central']);
  }
  expect(state.grants).toHaveLength(21);
  expect(state.grants.at(-1)?.id).toBe('token-10');

  state.lifeMs = 1_000;
  await get();
  await sleep(550);
  expect(await get()).toContain('store token-32');
});

it('makes do with what it knows while the API is down', async () => {
  const { state, get } = supplying([cluster('store')], ALWAYS);
  state.isDown = true;
  expect(await get()).toEqual(['central']);
  state.isDown = false;
  await get();
  state.isDown = true;
  expect(await get()).toEqual(['central', 'store token-1']);
});
