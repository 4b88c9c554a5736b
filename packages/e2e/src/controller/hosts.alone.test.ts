import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createCluster,
  deleteCluster,
  eventually,
  findEntity,
  GUESTS,
  hostKubectl,
  kubectlFor,
  request,
  restartBackend,
  uniqueName,
  waitForPhase,
} from '../harness';
import { type Account, createAccount } from '../support/extraHosts';
import { HostProxy } from '../support/HostProxy';
import { waitForReason } from '../support/status';

const PULL_SECRET = 'registry';
let proxy: HostProxy;
let account: Account;
let config: object;
let cluster: Cluster;

const writes = () =>
  proxy.requests.filter(
    line => !line.startsWith('GET ') && !line.includes('/leases'),
  );

/** Each reconcile reads the pull Secret. Runs of a cluster never overlap, so a second read means that one has ended. */
async function reconcileOnce() {
  const reads = () =>
    proxy.requests.filter(line => line.includes(`/secrets/${PULL_SECRET}`))
      .length;
  for (const poke of ['first', 'second']) {
    const before = reads();
    await hostKubectl([
      'annotate',
      'pod/server-0',
      `--namespace=${cluster.status.namespace}`,
      '--overwrite',
      `poke=${poke}`,
    ]);
    await eventually(() => expect(reads()).toBeGreaterThan(before));
  }
}

beforeAll(async () => {
  [proxy, account] = await Promise.all([HostProxy.start(), createAccount()]);
  const { namespace, token } = account;
  await hostKubectl([
    ...[
      'create',
      'secret',
      'docker-registry',
      PULL_SECRET,
      `--namespace=${namespace}`,
    ],
    ...[
      '--docker-server=example.invalid',
      '--docker-username=a',
      '--docker-password=b',
    ],
  ]);
  const hosts = {
    second: {
      url: proxy.url,
      token,
      caData: btoa(proxy.ca),
      namespace,
      tenantRoute: 'portForward',
      exposure: { type: 'NodePort' },
      workerPods: { allowedOwners: [GUESTS] },
    },
    broken: { kubeconfig: '/no/such/kubeconfig' },
  };
  config = {
    edgeCluster: {
      hosts,
      profiles: { default: { imagePullSecrets: [PULL_SECRET] } },
    },
  };
  await restartBackend({ config });
});
afterAll(async () => {
  proxy.close();
  await account.remove();
});

it('names a host that cannot be used', async () => {
  expect((await admin.listClusters()).unavailableHosts).toEqual(['broken']);
  // It may have a cluster of any name.
  expect((await request('admin', 'GET', '/clusters/unheard-of')).status).toBe(
    503,
  );
  expect(
    await request('admin', 'POST', '/clusters', {
      name: uniqueName(),
      owner: GUESTS,
      host: 'broken',
    }),
  ).toMatchObject({
    status: 503,
    body: {
      error: {
        message: expect.stringMatching(
          /"broken" cannot be used: cannot read the kubeconfig/,
        ),
      },
    },
  });
});

it('names a missing permission, and carries on with just those of deploy/rbac.yaml', async () => {
  await account.withhold('statefulsets', 'create');
  const { name } = await createCluster({
    host: 'second',
    distribution: 'kubernetes',
    workers: { count: 1 },
  });
  const { status } = await waitForReason(name, 'MissingPermission');
  expect(status).toMatchObject({
    phase: 'Failed',
    message: expect.stringMatching(/RBAC.*statefulsets/),
  });

  await account.restore();
  cluster = await waitForPhase(name, 'Ready');
  const kubectl = await kubectlFor(name);
  expect(await kubectl(['get', 'nodes', '--output=name'])).toBe(
    'node/worker-0\n',
  );
  expect(proxy.requests.join()).toContain('/pods/server-0/portforward');
});

it('writes nothing when there is nothing to do, even in a new backend', async () => {
  await reconcileOnce();
  proxy.requests = [];
  await restartBackend({ config });
  await reconcileOnce();
  expect(writes()).toEqual([]);
});

it('keeps a name to one host', async () => {
  expect(
    (
      await request('admin', 'POST', '/clusters', {
        name: cluster.name,
        owner: GUESTS,
      })
    ).status,
  ).toBe(409);

  const name = uniqueName();
  const hosts = ['default', 'second', 'default', 'second', 'default', 'second'];
  const answers = await Promise.all(
    hosts.map(host =>
      request('admin', 'POST', '/clusters', { name, owner: GUESTS, host }),
    ),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([
    202, 409, 409, 409, 409, 409,
  ]);
  expect((await admin.listClusters({ q: name })).totalItems).toBe(1);
  await deleteCluster(name);
});

it('never takes a host that is down for one without clusters', async () => {
  proxy.fault = (_url, response) => Boolean(response.destroy());
  proxy.resetConnections();
  try {
    expect(
      (await waitForPhase(cluster.name, 'Unknown')).status.message,
    ).toContain('"second" cannot be reached');

    await restartBackend({ config });
    expect(
      (await request('admin', 'GET', `/clusters/${cluster.name}`)).status,
    ).toBe(503);
    expect(
      (
        await request('admin', 'POST', '/clusters', {
          name: cluster.name,
          owner: GUESTS,
        })
      ).status,
    ).toBe(409);

    // Once this cluster's entity is there, the catalog has had its chance to drop the other's.
    const { name } = await createCluster({ storage: { ephemeral: true } });
    await eventually(async () => expect(await findEntity(name)).toBeDefined());
    expect(await findEntity(cluster.name)).toBeDefined();
  } finally {
    proxy.fault = undefined;
  }
  await waitForPhase(cluster.name, 'Ready');
});
