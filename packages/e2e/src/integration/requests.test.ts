import {
  clusterSchema,
  optionsSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  type Caller,
  createCluster,
  deleteCluster,
  guest,
  GUESTS,
  hostKubectl,
  isOnHost,
  PLATFORM,
  request,
  RETAIL,
  uniqueName,
} from '../harness';
import { startPlugin } from './support/testBackend';

// These tests are about requests, so the clusters need not come up.
const light = { storage: { ephemeral: true } };
const prefix = uniqueName('api');
const mine = `${prefix}-mine`;
const theirs = `${prefix}-theirs`;

async function expectRefusal(
  answer: ReturnType<typeof request>,
  status: number,
  words: string,
) {
  expect(await answer).toMatchObject({
    status,
    body: { error: { message: expect.stringContaining(words) } },
  });
}

beforeAll(async () => {
  await startPlugin({
    host: { whenFull: 'wait' },
  });
  await createCluster({
    ...light,
    name: mine,
    owner: 'guests',
    system: 'tills',
    labels: { region: 'north' },
  });
  await createCluster({
    ...light,
    name: theirs,
    owner: RETAIL,
    distribution: 'kubernetes',
    labels: { region: 'south' },
  });
});

describe('create', () => {
  it.each<[object, string]>([
    [{ name: 'Store_1' }, 'name: must be a DNS label'],
    [{ name: 'a'.repeat(64) }, 'name: must be at most 63'],
    [{ owner: undefined }, 'owner: is required'],
    [{ owner: 'component:default/web' }, 'owner: must be a group or user'],
    [{ colour: 'red' }, 'colour: is not a known field'],
    [
      { workers: { count: 1, size: 'big' } },
      'workers.size: is not a known field',
    ],
    [
      { backup: { schedule: 'nightly' } },
      'backup.schedule: must be five cron fields',
    ],
    [
      { addons: [{ name: 'nothing' }] },
      'addons.0.name: "nothing" is not on offer',
    ],
    [
      { workers: { autoscale: { max: 3 } } },
      'workers.autoscale.min: is required',
    ],
    [{ servers: 2 }, 'servers: must be 1 or 3'],
    [
      { servers: 3, storage: { ephemeral: true } },
      'servers: must be 1 with ephemeral',
    ],
    [
      { sleeping: true, storage: { ephemeral: true } },
      'sleeping: cannot be true with ephemeral',
    ],
    [
      {
        distribution: 'k3s',
        servers: 3,
        storage: {},
        exposure: { type: 'NodePort' },
      },
      'each server at an address of its own',
    ],
    [{ expiresAt: '2020-01-01T00:00:00Z' }, 'expiresAt: must be in the future'],
    [{ expiresAt: '2999-01-01' }, 'expiresAt: must be a time with its zone'],
    [
      { expiresAt: '2999-01-01T00:00:00Z', ttl: '1h' },
      'ttl: cannot be given with expiresAt',
    ],
    [{ workers: { count: 11 } }, 'workers.count: must be at most 10'],
    [{ host: 'moon' }, 'host: "moon" is not on offer (on offer: default)'],
    [{ profile: 'constructor' }, 'profile: "constructor" is not on offer'],
    [{ version: 'v0.1.0' }, 'version: "v0.1.0" is not on offer'],
    [{ storage: { size: 'lots' } }, 'storage.size: must be a quantity'],
    [{ storage: { size: '1Ti' } }, 'storage.size: must be at most 20Gi'],
    [
      { exposure: { hostname: 'https://a.example' } },
      'exposure.hostname: must be',
    ],
    [
      { network: { podCidr: '10.53.0.0/17' } },
      '10.53.0.0/17 and serviceCidr 10.53.0.0/16 must not overlap',
    ],
  ])('refuses %j, and makes nothing', async (fields, words) => {
    const name = uniqueName();
    await expectRefusal(
      request('admin', 'POST', '/clusters', { name, owner: GUESTS, ...fields }),
      400,
      words,
    );
    expect(await isOnHost(name)).toBe(false);
  });

  it('refuses a range that the host uses, and names both', async () => {
    const hostRange = await hostKubectl([
      'get',
      'servicecidr/kubernetes',
      '--output=jsonpath={.spec.cidrs[0]}',
    ]);
    const podCidr = hostRange.replace(/\/\d+$/, '/24');
    const body = { name: uniqueName(), owner: GUESTS, network: { podCidr } };
    await expectRefusal(
      request('admin', 'POST', '/clusters', body),
      400,
      `network.podCidr: ${podCidr} must not overlap ${hostRange}`,
    );
    expect(await isOnHost(body.name)).toBe(false);
  });

  it.each(['{"name":', '[]', 'null'])('refuses the body %s', async body => {
    await expectRefusal(
      request('admin', 'POST', '/clusters', body),
      400,
      'Invalid',
    );
  });

  it('fills in the defaults on offer, and a dry run stores nothing', async () => {
    const name = uniqueName().padEnd(63, 'x');
    const options = optionsSchema.parse(await guest.getOptions());
    const cluster = clusterSchema.parse(
      await guest.createCluster({ name, owner: GUESTS }, { dryRun: true }),
    );
    expect(cluster).toMatchObject({
      host: 'default',
      distribution: 'k3s',
      version: options.versions.find(
        offer => offer.distribution === 'k3s' && offer.default,
      )?.version,
      profile: 'default',
      servers: 1,
      sleeping: false,
      workers: { count: 0 },
      storage: { size: '2Gi' },
      exposure: options.hosts[0].exposure,
      network: { podCidr: '10.52.0.0/16', serviceCidr: '10.53.0.0/16' },
      entityRef: `resource:default/${name}`,
      status: { phase: 'Provisioning', namespace: `ec-${cluster.id}` },
    });
    expect(await isOnHost(name)).toBe(false);
  });

  it('gives a name to one of many, repeats by key, and never reuses an id', async () => {
    const body = { ...light, name: uniqueName(), owner: GUESTS };
    const keys = ['1', '2', '3', '4', '5', '6'];
    const post = (key: string) =>
      request<{ id: string }>('guest', 'POST', '/clusters', body, {
        'Idempotency-Key': key,
      });
    const answers = await Promise.all(keys.map(post));
    expect(answers.map(({ status }) => status).sort()).toEqual([
      202, 409, 409, 409, 409, 409,
    ]);

    const winner = answers.findIndex(({ status }) => status === 202);
    const { id } = answers[winner].body;
    expect(await post(keys[winner])).toMatchObject({
      status: 202,
      body: { id },
    });

    await deleteCluster(body.name);
    expect((await post(keys[winner])).body.id).not.toBe(id);
    await expectRefusal(
      request('guest', 'DELETE', `/clusters/${body.name}?id=${id}`),
      404,
      'There is no cluster',
    );
    expect((await guest.getCluster(body.name)).status.phase).not.toBe(
      'Deleting',
    );
  });
});

describe('update', () => {
  it('takes a response sent back as no change', async () => {
    const before = await guest.getCluster(mine);
    expect((await guest.updateCluster(mine, before)).generation).toBe(
      before.generation,
    );
  });

  it('merges, removes with null, and keeps text as it is', async () => {
    const description = 'no: "yes"\n$(id) <b>ü</b>';
    await guest.updateCluster(mine, {
      description,
      labels: { tier: 'on', old: 'x' },
    });
    const after = await guest.updateCluster(mine, { labels: { old: null } });
    expect(after.labels).toEqual({ region: 'north', tier: 'on' });
    expect(await guest.getCluster(mine)).toMatchObject({
      description,
      generation: after.generation,
    });
    expect(after.status.phase).not.toBe('Ready');
  });

  it('loses none of several changes made at once', async () => {
    const keys = ['a', 'b', 'c', 'd'];
    await Promise.all(
      keys.map(key => admin.updateCluster(theirs, { labels: { [key]: '1' } })),
    );
    expect(
      Object.keys((await admin.getCluster(theirs)).labels ?? {}).sort(),
    ).toEqual([...keys, 'region']);
  });

  it.each<[object, string]>([
    [{ name: 'other' }, 'name: cannot be changed'],
    [{ host: 'other' }, 'host: cannot be changed'],
    [{ distribution: 'kubernetes' }, 'distribution: cannot be changed'],
    [{ network: { podCidr: '10.99.0.0/16' } }, 'network: cannot be changed'],
    [{ storage: { ephemeral: null } }, 'storage: cannot be changed'],
    [{ owner: null }, 'owner: is required'],
    [{ colour: 'red' }, 'colour: is not a known field'],
  ])('refuses %j', async (patch, words) => {
    await expectRefusal(
      request('guest', 'PATCH', `/clusters/${mine}`, patch),
      400,
      words,
    );
  });
});

describe('the owner rule', () => {
  const routes: Array<[string, string, object?]> = [
    ['PATCH', '', { description: 'mine now' }],
    ['DELETE', ''],
    ['GET', '/nodes'],
    ['GET', '/pods'],
    ['GET', '/services'],
    ['POST', '/kubeconfigs', {}],
    ['POST', '/join-tokens', {}],
    ['GET', '/join-tokens'],
    ['DELETE', '/join-tokens/abcdef'],
    ['DELETE', '/nodes/till-1'],
    ['POST', '/manifests', { content: '' }],
    ['GET', '/releases'],
    ['GET', '/releases/default/web'],
    ['DELETE', '/releases/default/web'],
  ];

  it.each<[Caller, number]>([
    ['guest', 403],
    ['anonymous', 401],
  ])("keeps %s out of another's cluster", async (caller, expected) => {
    for (const [method, path, body] of routes) {
      const { status } = await request(
        caller,
        method,
        `/clusters/${theirs}${path}`,
        body,
      );
      expect([method, path, status]).toEqual([method, path, expected]);
    }
    const cluster = await guest.getCluster(theirs);
    expect(cluster.description).toBeUndefined();
    expect(cluster.status.phase).not.toBe('Deleting');
  });

  it('lets users create for, and hand over to, only their own owners', async () => {
    await expectRefusal(
      request('guest', 'POST', '/clusters', {
        name: uniqueName(),
        owner: PLATFORM,
      }),
      403,
      PLATFORM,
    );
    await expectRefusal(
      request('guest', 'PATCH', `/clusters/${mine}`, { owner: RETAIL }),
      403,
      RETAIL,
    );
    await expectRefusal(
      request('guest', 'PATCH', `/clusters/${theirs}`, { owner: GUESTS }),
      403,
      RETAIL,
    );
  });

  it('takes the initiator header from the scaffolder alone', async () => {
    const headers = { 'Edge-Cluster-Initiator': 'admin' };
    await expectRefusal(
      request('guest', 'GET', `/clusters/${theirs}/pods`, undefined, headers),
      403,
      'user:',
    );
  });

  it('gives worker pods only to allowed owners, even when an admin asks', async () => {
    const workers = { count: 1 };
    await expectRefusal(
      request('admin', 'POST', '/clusters', {
        name: uniqueName(),
        owner: RETAIL,
        workers,
      }),
      403,
      'allowedOwners',
    );
    await expectRefusal(
      request('admin', 'PATCH', `/clusters/${theirs}`, { workers }),
      403,
      'allowedOwners',
    );
  });
});

describe('read', () => {
  it.each<[object, string[]]>([
    [{}, [mine, theirs]],
    [{ sort: '-name' }, [theirs, mine]],
    [{ sort: '-owner' }, [theirs, mine]],
    [{ sort: 'expiresAt' }, [mine, theirs]],
    [{ mine: true }, [mine]],
    [{ mine: false }, [mine, theirs]],
    [{ owner: 'retail' }, [theirs]],
    [{ system: 'system:default/tills' }, [mine]],
    [{ labelSelector: 'region in (north,east)' }, [mine]],
    [{ host: 'moon' }, []],
    [{ phase: 'Deleting' }, []],
  ])('lists by %j', async (query, names) => {
    const page = await guest.listClusters({ q: prefix, ...query });
    expect(page.items.map(({ name }) => name)).toEqual(names);
    expect(page.totalItems).toBe(names.length);
  });

  it('pages with a cursor', async () => {
    const first = await guest.listClusters({ q: prefix, limit: 1 });
    const second = await guest.listClusters({
      q: prefix,
      limit: 1,
      cursor: first.pageInfo.nextCursor,
    });
    expect([...first.items, ...second.items].map(({ name }) => name)).toEqual([
      mine,
      theirs,
    ]);
    expect(second).toMatchObject({ totalItems: 2, unavailableHosts: [] });
    expect(second.pageInfo).toEqual({});
  });

  it.each([
    'limit=0',
    'cursor=x',
    'sort=colour',
    'phase=Happy',
    'colour=red',
    'labelSelector=a%20b',
  ])('refuses ?%s', async query => {
    await expectRefusal(
      request('guest', 'GET', `/clusters?${query}`),
      400,
      `${query.split('=')[0]}: `,
    );
  });

  it.each(['nothing-here', '..%2F..%2Fsecrets'])(
    'has no cluster %s',
    async name => {
      await expectRefusal(
        request('admin', 'GET', `/clusters/${name}`),
        404,
        'There is no cluster',
      );
    },
  );

  it.each<[object, string]>([
    [{ ttl: '5m' }, 'ttl: must be from 10m to 7d'],
    [{ ttl: '8d' }, 'ttl: must be from 10m to 7d'],
    [{ ttl: 'soon' }, 'ttl: must be a duration'],
    [{ role: 'root' }, 'role: Invalid option'],
  ])('refuses a kubeconfig for %j', async (body, words) => {
    await expectRefusal(
      request('guest', 'POST', `/clusters/${mine}/kubeconfigs`, body),
      400,
      words,
    );
  });
});
