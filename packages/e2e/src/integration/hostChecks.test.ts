import type { HostChecks } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  clientFor,
  createCluster,
  eventually,
  guest,
  GUESTS,
  hostKubectl,
  isOnHost,
  request,
  uniqueName,
} from '../harness';
import { admissionPolicy } from '../support/admissionPolicy';
import { createAccount, deployedObjects } from '../support/extraHosts';
import {
  applyToHost,
  giveAddress,
  putNode,
  storageClass,
} from './support/host';
import { hostConnection, startPlugin } from './support/testBackend';

/** The host is read again at most twice a second. */
function expectCheck(
  name: string,
  status: string,
  words: string,
  host = 'default',
) {
  return eventually(
    async () =>
      expect((await admin.checkHost(host)).items).toContainEqual({
        name,
        status,
        message: expect.stringContaining(words),
      }),
    { timeoutMs: 10_000 },
  );
}

async function expectRefusal(
  check: string,
  words: string,
  fields: object = {},
) {
  const name = uniqueName();
  const { status, body } = await request('guest', 'POST', '/clusters', {
    name,
    owner: GUESTS,
    ...fields,
  });
  expect([status, body.error?.message]).toEqual([
    409,
    expect.stringContaining(`fails the check "${check}"`),
  ]);
  expect(body.error.message).toContain(words);
  expect(await isOnHost(name)).toBe(false);
}

async function expectAccepted(fields: object = {}) {
  const body = { name: uniqueName(), owner: GUESTS, ...fields };
  expect(
    await request('guest', 'POST', '/clusters?dryRun=true', body),
  ).toMatchObject({ status: 202 });
}

function service(name: string, namespace: string, spec: object) {
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name, namespace },
    spec,
  };
}

async function withOnHost(items: object[], work: () => Promise<unknown>) {
  await applyToHost(...items);
  await work();
  await hostKubectl(['delete', '--filename=-', '--force'], {
    input: { apiVersion: 'v1', kind: 'List', items },
  });
}

const CONFIG = {
  host: { addressRanges: ['10.201.0.0/16'] },
  hosts: { broken: { kubeconfig: '/no/such/kubeconfig' } },
  profiles: {
    default: {},
    fast: { storageClassName: 'fast' },
    racked: { nodeSelector: { rack: '7' } },
  },
};

beforeAll(async () => {
  await putNode('node');
  await applyToHost(
    service('kube-dns', 'kube-system', { ports: [{ port: 53 }] }),
    service('ingress', 'default', {
      type: 'LoadBalancer',
      ports: [{ port: 443 }],
    }),
  );
  await giveAddress('default', 'ingress', { ip: '127.0.0.9' });
  await startPlugin(CONFIG);
});

it('passes a host that has everything', async () => {
  const { items } = await clientFor('platform-member').checkHost('default');

  expect(items.map(({ name, status }) => `${name} ${status}`)).toEqual(
    'version rights storage loadBalancer ports dns ranges podSecurity room'
      .split(' ')
      .map(name => `${name} Pass`),
  );
});

it('is for admins alone', async () => {
  for (const caller of ['guest', 'retail-ci'] as const) {
    expect(
      (await request<HostChecks>(caller, 'GET', '/hosts/default/checks'))
        .status,
    ).toBe(403);
  }
  expect((await request('admin', 'GET', '/hosts/moon/checks')).status).toBe(
    404,
  );
  expect((await guest.getFleet()).mayCheckHosts).toBe(false);
  expect((await admin.getFleet()).mayCheckHosts).toBe(true);
});

it('says why a host cannot be read', () =>
  expectCheck('connection', 'Fail', 'cannot read the kubeconfig', 'broken'));

it('refuses volumes without a storage class, and accepts them as soon as there is one', async () => {
  await expectRefusal('storage', 'no storage class "fast" (it has: local)', {
    profile: 'fast',
  });
  await applyToHost(storageClass(false));
  await expectCheck('storage', 'Fail', 'Mark one as the default');
  await expectRefusal('storage', 'no default storage class');
  await expectAccepted({ storage: { ephemeral: true } });

  await applyToHost(storageClass(true));

  await eventually(expectAccepted, { timeoutMs: 3_000 });
});

it('refuses a profile that suits no node', () =>
  expectRefusal('room', 'No ready node of the host suits the pod server-0', {
    profile: 'racked',
  }));

it('warns of a DNS cache on the nodes, and fails a host whose DNS is down', async () => {
  const pod = (app: string) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: app,
      namespace: 'kube-system',
      labels: { 'k8s-app': app },
    },
    spec: { containers: [{ name: 'dns', image: 'none' }] },
  });
  await withOnHost([pod('node-local-dns')], () =>
    expectCheck('dns', 'Warn', 'networkPolicies.dns'),
  );
  await withOnHost([pod('kube-dns')], () =>
    expectCheck('dns', 'Fail', 'No DNS pod of the host is ready'),
  );
});

it('warns of a network plugin that ignores policies, until one that enforces them is added', async () => {
  const pod = (name: string) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: 'kube-system' },
    spec: { hostNetwork: true, containers: [{ name, image: 'none' }] },
  });
  await withOnHost([pod('kube-flannel')], async () => {
    await expectCheck('ranges', 'Warn', 'seems to ignore network policies');
    await withOnHost([pod('calico-node')], () =>
      expectCheck('ranges', 'Pass', 'closed'),
    );
  });
});

it('refuses workers where a policy forbids privileged namespaces', async () => {
  const expression =
    "object.metadata.?labels[?'pod-security.kubernetes.io/enforce'].orValue('') != 'privileged'";
  const policy = admissionPolicy('no-privileges', 'namespaces', [
    { expression },
  ]);

  await withOnHost(policy, async () => {
    await expectCheck('podSecurity', 'Warn', 'no-privileges');
    await expectRefusal('podSecurity', 'level privileged', {
      workers: { count: 1 },
    });
    await expectAccepted();
  });
});

it('fails a host whose load balancers have long had no address', async () => {
  await hostKubectl(['delete', 'service/ingress']);
  const pending = service('pending', 'default', {
    type: 'LoadBalancer',
    ports: [{ port: 80 }],
  });

  await withOnHost([pending], async () => {
    await expectCheck('loadBalancer', 'Warn', 'may have no load balancer');
    const realNow = Date.now;
    const clock = jest
      .spyOn(Date, 'now')
      .mockImplementation(() => realNow() + 6 * 60_000);
    await expectRefusal('loadBalancer', 'one has waited');
    await expectAccepted({ exposure: { type: 'NodePort' } });
    clock.mockRestore();
  });
});

it("fails a host that uses a cluster's default ranges", async () => {
  await startPlugin({ host: { addressRanges: ['10.52.0.0/14'] } });

  await expectCheck(
    'ranges',
    'Fail',
    '10.52.0.0/16 must not overlap 10.52.0.0/14',
  );
});

it('fails a host that shows none of its ranges, unless the config has them', async () => {
  const account = await createAccount();
  const { namespace, token } = account;
  const host = { ...(await hostConnection()), namespace, token };
  await applyToHost(
    ...deployedObjects(namespace).map(object => ({
      ...object,
      rules: object.rules?.filter(
        ({ resources }) => !resources.includes('servicecidrs'),
      ),
    })),
  );

  await startPlugin({ host });
  await expectRefusal('ranges', 'shows none of its ranges');

  await startPlugin({ host: { ...host, ...CONFIG.host } });
  await expectCheck('ranges', 'Pass', 'closed');
});

it('names each right of deploy/rbac.yaml that the account lacks', async () => {
  const account = await createAccount();
  const { namespace, token } = account;
  await startPlugin({
    host: { ...(await hostConnection()), namespace, token },
  });
  await account.withhold('jobs', 'create');
  await expectCheck('rights', 'Warn', 'may not create jobs.batch.');
  await account.withhold('statefulsets', 'create');
  await expectCheck('rights', 'Fail', 'may not create statefulsets.apps.');
  await expectRefusal('rights', 'Apply deploy/rbac.yaml');

  await hostKubectl([
    'delete',
    `clusterrolebinding/${namespace}`,
    `rolebinding/${namespace}`,
    `--namespace=${namespace}`,
  ]);

  const granted = deployedObjects()
    .filter(({ metadata }) => metadata.name !== 'edge-cluster-syncer')
    .flatMap(({ rules = [] }) => rules)
    .filter(({ resourceNames }) => !resourceNames)
    // The check of the gateway covers these.
    .filter(({ resources }) => !/gateways|httproutes/.test(resources.join()))
    .flatMap(({ resources, verbs }) =>
      resources.flatMap(resource => verbs.map(verb => `${verb} ${resource}`)),
    );
  await eventually(async () => {
    const { items } = await admin.checkHost('default');
    const [, named = ''] =
      /may not (.*)\. Apply/.exec(
        `${items.find(({ name }) => name === 'rights')?.message}`,
      ) ?? [];
    expect(
      named
        .split(', ')
        .map(right => right.split('.')[0])
        .sort(),
    ).toEqual([...new Set(granted)].sort());
  });
});

it('lets a create wait on a cloud, which may add a node', async () => {
  await startPlugin();
  await putNode('node', { cpu: '100m' });
  await expectCheck('room', 'Fail', 'Add a node');

  await putNode('node', { cpu: '100m', providerID: 'aws:///zone/i-1' });

  await expectCheck('room', 'Warn', 'waits for the host to add a node');
  expect((await createCluster()).status.phase).toBe('Provisioning');
});
