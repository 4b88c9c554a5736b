import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { RequestOptions } from 'node:https';
import { cpus } from 'node:os';
import type { V1Pod, V1PodSpec } from '@kubernetes/client-node';
import { hostAddresses } from '@edge-cluster/sandbox';
import { parse } from 'yaml';
import {
  admin,
  createReadyCluster,
  eventually,
  hostKubectl,
  SYSTEM_NAMESPACE,
  uniqueName,
  waitForPhase,
  workloadImage,
} from '../harness';
import { issueCertificate } from '../support/backendInternals';
import { callPod } from './callPod';
import { connects } from './connects';
import type { Party } from './Network';
import { networkOf, quotaOf, storedIn } from './storedObjects';

interface Pod {
  metadata: { name: string; labels: Record<string, string> };
  spec: V1PodSpec;
  status: { podIP: string };
}

const PARTS = ['datastore', 'helm', 'server', 'worker'];
const RELEASE = { repository: 'sandbox', chart: 'hello' };
let a: Cluster;
let b: Cluster;

const inNamespaceOf = (cluster: Cluster, ...args: string[]) =>
  hostKubectl([`--namespace=${cluster.status.namespace}`, ...args]);
const partName = ({ metadata }: Pod) =>
  metadata.labels['app.kubernetes.io/component'];

async function expectLevel(cluster: Cluster, level: string) {
  const { metadata } = await hostKubectl.json<Pod>([
    'get',
    `namespace/${cluster.status.namespace}`,
  ]);
  expect(metadata.labels['pod-security.kubernetes.io/enforce']).toBe(level);
}

async function expectEveryPart(cluster: Cluster) {
  const pods = await storedIn<Pod>(cluster, 'pods');
  expect(pods.filter(pod => pod.status.podIP).map(partName)).toEqual(PARTS);
}

async function scale(cluster: Cluster, count: number) {
  await admin.updateCluster(cluster.name, { workers: { count } });
  await waitForPhase(cluster.name, 'Ready');
}

beforeAll(async () => {
  [a, b] = await Promise.all([
    createReadyCluster({ distribution: 'k3s', workers: { count: 1 } }),
    createReadyCluster({
      distribution: 'kubernetes',
      storage: { ephemeral: true },
    }),
  ]);
  await admin.installRelease(a.name, { namespace: 'web', name: 'a' }, RELEASE);
  await eventually(() => expectEveryPart(a));
});

it('gives no pod a token for the host', async () => {
  const pods = [
    ...(await storedIn<Pod>(a, 'pods')),
    ...(await storedIn<Pod>(b, 'pods')),
  ];
  expect(pods).toHaveLength(6);
  for (const { spec } of pods) {
    expect(spec.automountServiceAccountToken).toBe(false);
    expect(JSON.stringify(spec.volumes)).not.toContain('serviceAccountToken');
  }
});

it('gives every container a memory limit, and the worker advertises its own', async () => {
  const pods = [
    ...(await storedIn<Pod>(a, 'pods')),
    ...(await storedIn<Pod>(b, 'pods')),
  ];
  expect(
    pods
      .flatMap(({ spec }) => [
        ...(spec.initContainers ?? []),
        ...spec.containers,
      ])
      .filter(({ resources }) => !resources?.limits?.memory),
  ).toEqual([]);
  expect((await admin.listNodes(a.name)).items).toMatchObject([
    {
      cpu: Math.min(2, cpus().length),
      memory: expect.closeTo(3650 * 2 ** 20, -8.5),
    },
  ]);
});

it('stores network policies that open just what each part needs', async () => {
  const pods = await storedIn<Pod>(a, 'pods');
  // The second tenant is judged as if it had the same pods.
  const partiesOf = (prefix: string, { status }: Cluster) =>
    pods.map((pod): [string, Party] => [
      prefix + partName(pod),
      {
        namespace: status.namespace,
        labels: pod.metadata.labels,
        ip: pod.status.podIP,
      },
    ]);
  const ip = pods[0].status.podIP;
  const parties = new Map<string, Party>([
    ...partiesOf('', a),
    ...partiesOf('other ', b),
    ['stray', { ip, namespace: a.status.namespace }],
    [
      'kustomize',
      {
        ip,
        namespace: a.status.namespace,
        labels: { 'app.kubernetes.io/component': 'kustomize' },
      },
    ],
    ['backend', { ip, namespace: SYSTEM_NAMESPACE }],
    ['host pod', { ip, namespace: 'default' }],
    ['outside', { ip: '192.0.2.1' }],
  ]);
  const network = await networkOf(a, b);
  const party = (name: string) => parties.get(name) as Party;
  const callersOf = (to: Party, port: number, protocol?: string) =>
    [...parties]
      .filter(([, from]) => network.allows(from, to, port, protocol))
      .map(([name]) => name);
  const ownCallersOf = (...args: Parameters<typeof callersOf>) =>
    callersOf(...args).filter(name =>
      [...PARTS, 'stray', 'kustomize'].includes(name),
    );

  expect(callersOf(party('datastore'), 2379)).toEqual(['server', 'backend']);
  expect(callersOf(party('datastore'), 2380)).toEqual(['datastore']);
  expect(callersOf(party('datastore'), 2381)).toEqual([]);
  expect(callersOf(party('server'), 6443)).toEqual([
    'helm',
    'worker',
    'backend',
    'host pod',
    'outside',
  ]);
  expect(ownCallersOf(party('host pod'), 80)).toEqual([]);
  expect(ownCallersOf({ ip: hostAddresses.default.nodeAddress }, 6443)).toEqual(
    [],
  );
  // Only the second tenant has a tunnel.
  expect(callersOf(party('server'), 8132)).toEqual([]);
  expect(callersOf(party('other server'), 8132)).toEqual([
    'other worker',
    'backend',
    'host pod',
    'outside',
  ]);
  expect(callersOf(party('server'), 10257)).toEqual([]);
  expect(callersOf(party('worker'), 10250)).toEqual(['server', 'worker']);
  expect(callersOf(party('worker'), 8472, 'UDP')).toEqual(['server', 'worker']);
  expect(callersOf(party('helm'), 80)).toEqual([]);
  expect(callersOf(party('kustomize'), 80)).toEqual([]);
  expect(callersOf(party('stray'), 80)).toEqual([]);

  const dns = { ip, namespace: 'kube-system' };
  expect(ownCallersOf(dns, 53, 'UDP')).toEqual([...PARTS, 'stray']);
  for (const address of ['192.0.2.1', '2001:db8::1']) {
    expect(ownCallersOf({ ip: address }, 443)).toEqual(PARTS.slice(1));
  }
  for (const address of ['169.254.169.254', 'fe80::1', 'fd00:ec2::254']) {
    expect(ownCallersOf({ ip: address }, 80)).toEqual([]);
    expect(ownCallersOf({ ip: address }, 53, 'UDP')).toEqual([]);
  }
});

it('lets real connections through only where a policy opens them', async () => {
  const name = uniqueName('visitor');
  const namespaces = ['default', SYSTEM_NAMESPACE];
  const inEach = (...args: string[]) =>
    Promise.all(
      namespaces.map(namespace =>
        hostKubectl([`--namespace=${namespace}`, ...args]),
      ),
    );
  const overrides = { spec: { terminationGracePeriodSeconds: 0 } };
  await inEach(
    ...[
      'run',
      name,
      `--image=${workloadImage}`,
      `--overrides=${JSON.stringify(overrides)}`,
    ],
    ...['--', 'httpd', '-f'],
  );
  try {
    await inEach(
      'wait',
      `pod/${name}`,
      '--for=condition=Ready',
      '--timeout=120s',
    );
    const [hostPod, backend] = (
      await inEach('get', `pod/${name}`, '--output=json')
    ).map(text => JSON.parse(text));
    const podOf = (cluster: Cluster, pod: string) =>
      hostKubectl.json<V1Pod>([
        'get',
        `pod/${pod}`,
        `--namespace=${cluster.status.namespace}`,
      ]);
    const [datastore, server, worker, otherServer] = await Promise.all([
      ...['datastore-0', 'server-0', 'worker-0'].map(pod => podOf(a, pod)),
      podOf(b, 'server-0'),
    ]);
    const callers = { server, worker, otherServer, hostPod, backend };
    const callersOf = async (to: V1Pod | string, port: number) =>
      (
        await Promise.all(
          Object.entries(callers).map(async ([caller, from]) =>
            from !== to && (await connects(from, to, port)) ? [caller] : [],
          ),
        )
      ).flat();

    expect(await callersOf(datastore, 2379)).toEqual(['server', 'backend']);
    expect(await callersOf(datastore, 2380)).toEqual([]);
    expect(await callersOf(worker, 10250)).toEqual(['server']);
    expect(await callersOf(server, 6443)).toEqual([
      'worker',
      'hostPod',
      'backend',
    ]);
    const { nodeAddress, apiServiceAddress } = hostAddresses.default;
    expect(
      await Promise.all([
        callersOf(hostPod, 80),
        callersOf(nodeAddress, 10250),
        callersOf(nodeAddress, 6443),
        callersOf(apiServiceAddress, 443),
      ]),
    ).toEqual([['backend'], ...Array(3).fill(['hostPod', 'backend'])]);
    // The chart server stands for the outside.
    expect(await connects(worker, nodeAddress, 8879)).toBe(true);
    expect(await connects(datastore, hostPod, 80)).toBe(false);
  } finally {
    await inEach('delete', `pod/${name}`, '--wait=false');
  }
});

describe("a tenant's credentials", () => {
  async function credentialsOf(cluster: Cluster) {
    const secrets = await storedIn<{
      metadata: { name: string };
      data: Record<string, string>;
    }>(cluster, 'secrets');
    const pair = (secret: string, name: string) => {
      const found = secrets.find(({ metadata }) => metadata.name === secret);
      const file = (end: string) => atob(String(found?.data[name + end]));
      return { cert: file('.crt'), key: file('.key') };
    };
    const { kubeconfig } = await admin.createKubeconfig(cluster.name, {});
    const masters = { commonName: 'test', organization: 'system:masters' };
    const api: Record<string, RequestOptions> = {
      token: {
        headers: {
          Authorization: `Bearer ${parse(kubeconfig).users[0].user.token}`,
        },
      },
      certificate: await issueCertificate({
        ca: pair('identity', 'client-ca'),
        ...masters,
      }),
    };
    const datastore = {
      client: pair('server', 'datastore-client'),
      member: pair('datastore', 'member'),
    };
    const namespace = String(cluster.status.namespace);
    return {
      api,
      datastore,
      callApi: (options: RequestOptions) =>
        callPod(
          { namespace, pod: 'server-0', port: 6443 },
          {
            ...options,
            ca: pair('identity', 'server-ca').cert,
            path: '/api/v1/secrets?limit=1',
          },
        ),
      callDatastore: (options: RequestOptions) =>
        callPod(
          { namespace, pod: 'datastore-0', port: 2379 },
          {
            ...options,
            ca: pair('identity', 'datastore-ca').cert,
            method: 'POST',
            path: '/v3/kv/range',
          },
          JSON.stringify({ key: btoa('/registry/namespaces/default') }),
        ),
    };
  }

  type Credentials = Awaited<ReturnType<typeof credentialsOf>>;
  // TLS 1.3 refuses a certificate after the client has sent its request, so a reset can overtake the alert.
  const REFUSED_CERTIFICATE = /alert|ECONNRESET|socket hang up/;
  let pairs: Array<[Credentials, Credentials]>;

  beforeAll(async () => {
    const [first, second] = await Promise.all([a, b].map(credentialsOf));
    pairs = [
      [first, second],
      [second, first],
    ];
  });

  it.each(['token', 'certificate'])(
    "open its own API by %s, and not another's",
    async kind => {
      for (const [own, other] of pairs) {
        expect(await own.callApi(own.api[kind])).toBe(200);
        expect(await other.callApi(own.api[kind])).toBe(401);
      }
    },
  );

  it.each(['client', 'member'] as const)(
    "open its own datastore as a %s, and not another's",
    async kind => {
      for (const [own, other] of pairs) {
        expect(await own.callDatastore(own.datastore[kind])).toBe(200);
        await expect(other.callDatastore(own.datastore[kind])).rejects.toThrow(
          REFUSED_CERTIFICATE,
        );
      }
    },
  );

  it('for the API open no datastore, not even its own', async () => {
    const [[own, other]] = pairs;
    for (const tenant of [own, other]) {
      for (const credential of Object.values(own.api)) {
        await expect(tenant.callDatastore(credential)).rejects.toThrow(
          REFUSED_CERTIFICATE,
        );
      }
    }
  });
});

describe('the quota', () => {
  it("follows from the cluster's spec", async () => {
    expect(await quotaOf(a)).toEqual({
      pods: '35',
      'count/jobs.batch': '52',
      secrets: '278',
      configmaps: '10',
      services: '10',
      'services.loadbalancers': '2',
      persistentvolumeclaims: '4',
      'requests.storage': '24Gi',
    });
    expect(await quotaOf(b)).toMatchObject({
      pods: '34',
      persistentvolumeclaims: '0',
      'requests.storage': '0',
    });
  });

  it('is enforced by the host', async () => {
    const claim = {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: 'large', namespace: a.status.namespace },
      spec: {
        accessModes: ['ReadWriteOnce'],
        resources: { requests: { storage: '13Gi' } },
      },
    };
    await expect(
      hostKubectl(['create', '--dry-run=server', '--filename=-'], {
        input: claim,
      }),
    ).rejects.toThrow('exceeded quota');
  });

  it('comes with requests for a container that states none', async () => {
    const pod = await inNamespaceOf(
      a,
      ...['run', 'plain', `--image=${workloadImage}`, '--dry-run=server'],
      '--output=jsonpath={.spec.containers[0].resources}',
    );
    expect(JSON.parse(pod)).toEqual({
      requests: { cpu: '10m', memory: '32Mi' },
    });
  });

  it('lets Helm runs that start together all start', async () => {
    const names = ['one', 'two', 'three', 'four'];
    const releases = names.map(name => ({ namespace: name, name }));
    await Promise.all(
      releases.map(release => admin.installRelease(b.name, release, RELEASE)),
    );
    await eventually(async () => {
      const { items } = await admin.listReleases(b.name);
      expect(items.map(({ phase }) => phase)).toEqual(
        names.map(() => 'Deployed'),
      );
    });
  });
});

it('allows privileged pods only while there are workers', async () => {
  const tryPrivileged = (cluster: Cluster) =>
    inNamespaceOf(
      cluster,
      ...['run', 'root', `--image=${workloadImage}`],
      ...['--privileged', '--dry-run=server'],
    );
  await expectLevel(a, 'privileged');
  await expectLevel(b, 'restricted');
  await expect(tryPrivileged(b)).rejects.toThrow('violates PodSecurity');

  await scale(a, 0);
  await expectLevel(a, 'restricted');
  await expect(tryPrivileged(a)).rejects.toThrow('violates PodSecurity');
  await eventually(async () =>
    expect(await quotaOf(a)).toMatchObject({ 'requests.storage': '4Gi' }),
  );

  await scale(a, 1);
  await expectLevel(a, 'privileged');
});
