import type { JsonObject } from '@backstage/types';
import { ActionHarness, BACKUP_ID } from './__testUtils__/ActionHarness';

const SHARED = { workers: { shared: true } };
const EPHEMERAL = { storage: { ephemeral: true } };
const ONE = { workers: { count: 1 } };
const AS_CREATE = { preferShared: true, defaultWorkers: 1 };
const AS_PREVIEW = {
  preferShared: true,
  unlessShared: { ...ONE, ...EPHEMERAL },
};

let harness: ActionHarness;
beforeEach(() => {
  harness = new ActionHarness();
  const { routes } = harness.api;
  routes.getOptions.mockReturnValue({
    hosts: [
      {
        name: 'default',
        default: true,
        workerPods: { allowedOwners: ['group:default/platform'] },
        sharedNodes: { allowedOwners: ['group:default/retail'] },
      },
      {
        name: 'previews',
        workerPods: { allowedOwners: [] },
        sharedNodes: { allowedOwners: ['group:default/web'] },
      },
    ],
    addons: [{ name: 'hello' }, { name: 'cloud', needsOwnNodes: true }],
  });
  routes.createCluster.mockImplementation(() => harness.show());
  routes.putCluster.mockImplementation(() => harness.show());
});

async function sent(route: 'createCluster' | 'putCluster', input: JsonObject) {
  await harness.run('edgeCluster:create', {
    name: 'a',
    owner: 'retail',
    wait: false,
    ...input,
  });
  const { workers, storage } = harness.api.sent(route)[0].body;
  return { workers, storage };
}

it.each<[JsonObject, JsonObject]>([
  [AS_CREATE, SHARED],
  [
    { ...AS_CREATE, workers: { autoscale: {} }, addons: [{ name: 'hello' }] },
    SHARED,
  ],
  [{ ...AS_CREATE, owner: 'platform' }, ONE],
  [{ ...AS_CREATE, owner: 'qa' }, {}],
  [{ ...AS_CREATE, workers: { count: 0 } }, { workers: { count: 0 } }],
  [
    { ...AS_CREATE, workers: { shared: false } },
    { workers: { shared: false } },
  ],
  [{ ...AS_CREATE, ...SHARED, owner: 'platform' }, SHARED],
  [{ ...AS_CREATE, addons: [{ name: 'cloud' }] }, {}],
  [{ ...AS_CREATE, fromBackup: { id: BACKUP_ID } }, {}],
  [{ defaultWorkers: 1 }, {}],
  [AS_PREVIEW, SHARED],
  [{ ...AS_PREVIEW, owner: 'web' }, SHARED],
  [{ ...AS_CREATE, owner: 'web', host: 'default' }, {}],
  [
    { ...AS_PREVIEW, owner: 'qa' },
    { ...ONE, ...EPHEMERAL },
  ],
  [
    { ...AS_PREVIEW, workers: { count: 2 } },
    { workers: { count: 2 }, ...EPHEMERAL },
  ],
])('a create with %j asks for %j', async (input, request) => {
  expect(await sent('createCluster', input)).toEqual(request);
});

it.each<[JsonObject, string, JsonObject]>([
  [{ shared: true }, 'platform', {}],
  [{ count: 2 }, 'retail', { ...ONE, ...EPHEMERAL }],
])(
  'a cluster with the workers %j keeps their kind, whatever %s may have',
  async (workers, owner, request) => {
    harness.show({ workers });

    expect(
      await sent('putCluster', { ...AS_PREVIEW, owner, ifExists: 'update' }),
    ).toEqual(request);
  },
);
