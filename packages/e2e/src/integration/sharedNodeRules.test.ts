import {
  type ClusterRequest,
  fieldErrorsOf,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createCluster,
  eventually,
  guest,
  GUESTS,
  hostKubectl,
  PLATFORM,
  request,
  RETAIL,
  SYSTEM_NAMESPACE,
  uniqueName,
  waitForPhase,
} from '../harness';
import { createAccount } from '../support/extraHosts';
import { waitForReason } from '../support/status';
import { hostConnection, startPlugin } from './support/testBackend';

const SHARED = { workers: { shared: true } };
const BASE = {
  owner: GUESTS,
  sleeping: true,
  exposure: { type: 'ClusterIP' },
} as const;

/** The status, and each refused field with its message. */
async function refusalOf(call: Promise<unknown>): Promise<string> {
  const error = await call.then(
    () => Promise.reject(new Error('The request was accepted')),
    refusal => refusal,
  );
  const fields = fieldErrorsOf(error).map(
    ({ path, message }) => `${path}: ${message}`,
  );
  return [error.statusCode, ...fields].join(' ');
}

function tryCreate(fields: Partial<ClusterRequest>) {
  const body = { name: uniqueName(), ...BASE, ...SHARED, ...fields };
  return admin.createCluster(body, { dryRun: true });
}

beforeAll(async () => {
  const { namespace, token } = await createAccount();
  await startPlugin({
    host: {
      whenFull: 'wait',
      sharedNodes: { allowedOwners: [GUESTS] },
      gateway: { name: 'apps', namespace: 'default', domain: 'apps.test' },
    },
    hosts: {
      north: {
        ...(await hostConnection()),
        namespace,
        token,
        sharedNodes: { allowedOwners: [GUESTS, RETAIL] },
      },
    },
    addons: {
      cloud: { preset: { name: 'cloud-node-manager', image: 'cloud:1' } },
      agent: { dependsOn: ['cloud'], manifests: [{ inline: '# nothing' }] },
    },
  });
});

it('tells who may have shared nodes, where there is a gateway, and which add-ons do not suit', async () => {
  const { hosts, addons } = await guest.getOptions();

  expect(
    hosts.map(({ sharedNodes, gateway }) => [sharedNodes, gateway]),
  ).toEqual([
    [{ allowedOwners: [GUESTS] }, { domain: 'apps.test' }],
    [{ allowedOwners: [GUESTS, RETAIL] }, undefined],
  ]);
  expect(addons.map(({ needsOwnNodes }) => needsOwnNodes)).toEqual([
    true,
    true,
  ]);
});

describe('a create', () => {
  it.each<[Partial<ClusterRequest>, RegExp]>([
    [{ workers: { shared: true, count: 1 } }, /^400 workers.count: /],
    [
      { workers: { shared: true, autoscale: { min: 0, max: 1 } } },
      /^400 workers.autoscale: /,
    ],
    [{ addons: [{ name: 'agent' }] }, /^400 addons.0.name: the add-on "cloud"/],
    [{ owner: PLATFORM }, /^403 workers.shared: .*sharedNodes.allowedOwners/],
    [{ owner: RETAIL, host: 'default' }, /^403 workers.shared: /],
    [{ owner: 'group:edge-cluster/unclaimed' }, /^403 workers.shared: /],
  ])('with %j is refused', async (fields, refusal) => {
    expect(await refusalOf(tryCreate(fields))).toMatch(refusal);
  });

  it('without a host goes to one that allows the owner, the default first', async () => {
    expect((await tryCreate({})).host).toBe('default');
    await eventually(async () =>
      expect((await tryCreate({ owner: RETAIL })).host).toBe('north'),
    );
    expect((await tryCreate({ owner: RETAIL, workers: {} })).host).toBe(
      'default',
    );
  });
});

describe('a cluster with shared nodes', () => {
  const name = uniqueName('shared');

  const patchOnHost = (spec: object) =>
    hostKubectl([
      ...['patch', `edgecluster/${name}`, `--namespace=${SYSTEM_NAMESPACE}`],
      ...['--type=merge', `--patch=${JSON.stringify({ spec })}`],
    ]);

  beforeAll(async () => {
    await createCluster({ name, ...BASE, ...SHARED });
    await waitForPhase(name, 'Sleeping');
  });

  it('has them in its history', async () => {
    const { items } = await guest.listEvents(name, { source: 'change' });
    expect(items[0].message).toContain(`for ${GUESTS}, with shared nodes`);
  });

  it.each([undefined, {}, { count: 0 }, { shared: true }])(
    'keeps them through a PUT with the workers %j',
    async workers => {
      const { body } = await request('guest', 'PUT', `/clusters/${name}`, {
        owner: GUESTS,
        workers,
      });
      expect(body).toMatchObject({ generation: 1, ...SHARED });
    },
  );

  it('cannot give them up, or go to an owner who may not have them', async () => {
    const workers = { shared: false };
    expect(await refusalOf(guest.updateCluster(name, { workers }))).toMatch(
      /^400 workers.shared: cannot be turned off/,
    );
    expect(
      await refusalOf(guest.putCluster(name, { owner: GUESTS, workers })),
    ).toMatch(/^400 workers.shared: cannot be turned off/);
    expect(
      await refusalOf(admin.updateCluster(name, { owner: PLATFORM })),
    ).toMatch(/^403 workers.shared: /);
  });

  it('takes no device, and keeps its one node', async () => {
    for (const [method, path, body] of [
      ['POST', 'join-tokens', {}],
      ['DELETE', 'nodes/shared', undefined],
      ['POST', 'nodes/shared/uncordon', undefined],
    ] as const) {
      expect(
        await request('guest', method, `/clusters/${name}/${path}`, body),
      ).toMatchObject({
        status: 409,
        body: {
          error: { message: expect.stringContaining('has shared nodes') },
        },
      });
    }
  });

  it('stalls on an edit with kubectl that turns them off, until it leaves out workers', async () => {
    await patchOnHost({ workers: { shared: null, count: 1 } });
    const { status } = await waitForReason(name, 'InvalidSpec');
    expect(status.message).toContain('workers.shared: cannot be turned off');

    await patchOnHost({ workers: null });

    expect(await waitForPhase(name, 'Sleeping')).toMatchObject(SHARED);
  });
});

it('does not give shared nodes to an existing cluster', async () => {
  const { name } = await createCluster({ ...BASE, workers: { count: 1 } });

  expect(await refusalOf(guest.updateCluster(name, SHARED))).toMatch(
    /^400 workers.shared: can be turned on only at creation/,
  );
});
