import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  eventually,
  findCluster,
  findEntity,
  GUESTS,
  hostKubectl,
  kubectlFor,
  namespacesOf,
  request,
  SYSTEM_NAMESPACE,
  uniqueName,
  volumesOf,
  waitForPhase,
  waitUntilGone,
} from '../harness';
import { conditionOf, waitForReason } from '../support/status';

const name = uniqueName('applied');
let cluster: Cluster;

const onHost = (...args: string[]) =>
  hostKubectl([`--namespace=${cluster.status.namespace}`, ...args]);
const field = (object: string, path: string) =>
  onHost('get', object, `--output=jsonpath={${path}}`);
const inSystem = (...args: string[]) =>
  hostKubectl([`--namespace=${SYSTEM_NAMESPACE}`, ...args]);

function applyCluster(clusterName: string, spec: object) {
  const metadata = { name: clusterName, namespace: SYSTEM_NAMESPACE };
  return hostKubectl(['apply', '--filename=-'], {
    input: {
      apiVersion: 'edgecluster.dev/v1alpha1',
      kind: 'EdgeCluster',
      metadata,
      spec,
    },
  });
}

it('builds a cluster from kubectl apply, and stores its defaults', async () => {
  await applyCluster(name, { owner: 'guests' });
  cluster = await waitForPhase(name, 'Ready');

  expect(
    JSON.parse(
      await inSystem('get', 'edgecluster', name, '--output=jsonpath={.spec}'),
    ),
  ).toMatchObject({
    owner: GUESTS,
    version: cluster.version,
    storage: { size: '2Gi' },
  });
  expect(await inSystem('get', 'edgecluster', name)).toContain(
    `Ready   ${GUESTS}`,
  );
  expect(
    await field(`namespace/${cluster.status.namespace}`, '.metadata.labels'),
  ).toContain('"pod-security.kubernetes.io/enforce":"restricted"');
  await eventually(async () => expect(await findEntity(name)).toBeDefined());
});

it.each([
  [
    'a changed value',
    'service/api',
    '.spec.selector',
    [
      'patch',
      'service/api',
      '--patch={"spec":{"selector":{"app.kubernetes.io/component":"x"}}}',
    ],
  ],
  [
    'an added field',
    'service/api',
    '.spec.selector',
    ['patch', 'service/api', '--patch={"spec":{"selector":{"extra":"x"}}}'],
  ],
  [
    'a removed key',
    'secret/server',
    '.data',
    ['patch', 'secret/server', '--patch={"data":{"config.yaml":null}}'],
  ],
  [
    'a scale',
    'statefulset/server',
    '.spec.replicas',
    ['scale', 'statefulset/server', '--replicas=0'],
  ],
  [
    'an added variable',
    'statefulset/server',
    '.spec.template',
    ['set', 'env', 'statefulset/server', 'EXTRA=1'],
  ],
  [
    'a removed label',
    'secret/identity',
    '.metadata.labels',
    ['label', 'secret/identity', 'app.kubernetes.io/managed-by-'],
  ],
  [
    'an opened port',
    'networkpolicy/helm',
    '.spec',
    ['patch', 'networkpolicy/helm', '--patch={"spec":{"ingress":[{}]}}'],
  ],
  [
    'a narrowed selector',
    'networkpolicy/default',
    '.spec',
    [
      'patch',
      'networkpolicy/default',
      '--patch={"spec":{"podSelector":{"matchLabels":{"a":"b"}}}}',
    ],
  ],
  [
    'a deleted policy',
    'networkpolicy/datastore',
    '.spec',
    ['delete', 'networkpolicy/datastore', '--wait=false'],
  ],
  [
    'a raised quota',
    'resourcequota/cluster',
    '.spec',
    [
      'patch',
      'resourcequota/cluster',
      '--patch={"spec":{"hard":{"pods":"999"}}}',
    ],
  ],
  [
    'a changed limit range',
    'limitrange/cluster',
    '.spec',
    [
      'patch',
      'limitrange/cluster',
      '--patch={"spec":{"limits":[{"type":"Container","max":{"cpu":"9"}}]}}',
    ],
  ],
  [
    'a deletion',
    'service/datastore',
    '.spec.ports',
    ['delete', 'service/datastore', '--wait=false'],
  ],
])('puts back %s', async (_what, object, path, edit) => {
  const [before, version] = [
    await field(object, path),
    await field(object, '.metadata.resourceVersion'),
  ];
  await onHost(...edit);
  await eventually(async () => expect(await field(object, path)).toBe(before));
  expect(await field(object, '.metadata.resourceVersion')).not.toBe(version);
});

it.each([
  'pod-security.kubernetes.io/enforce=privileged',
  'app.kubernetes.io/managed-by-',
])("puts back the namespace's labels after %s", async edit => {
  const namespace = `namespace/${cluster.status.namespace}`;
  const before = await field(namespace, '.metadata.labels');
  await onHost('label', namespace, '--overwrite', edit);
  await eventually(async () =>
    expect(await field(namespace, '.metadata.labels')).toBe(before),
  );
});

it('stalls on a change to a fixed field, and keeps the cluster running', async () => {
  await waitForPhase(name, 'Ready');
  const patch = (spec: object) =>
    inSystem(
      'patch',
      'edgecluster',
      name,
      '--type=merge',
      `--patch=${JSON.stringify({ spec })}`,
    );
  await patch({ network: { podCidr: '10.99.0.0/16' } });

  const stalled = await waitForReason(name, 'InvalidSpec');
  expect(stalled.status).toMatchObject({
    phase: 'Degraded',
    message: expect.stringContaining('network: cannot be changed'),
  });
  const kubectl = await eventually(() => kubectlFor(name));
  expect(await kubectl(['get', '--raw=/readyz'])).toBe('ok');

  await patch({ network: null });
  expect((await waitForPhase(name, 'Ready')).network).toEqual(cluster.network);
});

it('never makes new keys for a cluster that has lost its own', async () => {
  const { data } = await hostKubectl.json<{ data: object }>([
    'get',
    'secret/identity',
    `--namespace=${cluster.status.namespace}`,
  ]);
  await onHost('delete', 'secret/identity');
  await waitForReason(name, 'IdentityLost');
  expect(await onHost('get', 'secret/identity', '--ignore-not-found')).toBe('');

  const metadata = { name: 'identity', namespace: cluster.status.namespace };
  await hostKubectl(['create', '--filename=-'], {
    input: { apiVersion: 'v1', kind: 'Secret', metadata, data },
  });
  await waitForPhase(name, 'Ready');
});

it("stalls an invalid object, and leaves alone a namespace that is not an object's own", async () => {
  const other = uniqueName();
  await applyCluster(other, { owner: GUESTS, profile: 'missing' });
  const stalled = await waitForReason(other, 'InvalidSpec');
  expect(stalled.status).toMatchObject({
    phase: 'Failed',
    message: expect.stringContaining('profile: "missing" is not on offer'),
  });
  expect(conditionOf(stalled, 'Stalled')?.status).toBe('True');
  expect(await namespacesOf(other)).toEqual([]);

  await inSystem(
    'patch',
    'edgecluster',
    other,
    '--subresource=status',
    '--type=merge',
    `--patch={"status":{"id":"${cluster.id}"}}`,
  );
  await applyCluster(other, { owner: GUESTS });
  await waitForReason(other, 'ForeignNamespace');
  await admin.deleteCluster(other);
  await waitUntilGone(other);
  expect(
    await field(`namespace/${cluster.status.namespace}`, '.status.phase'),
  ).toBe('Active');

  await admin.updateCluster(name, { description: 'still reconciled' });
  await waitForPhase(name, 'Ready');
});

it('names what blocks a delete, and is done only when all is gone', async () => {
  const setFinalizers = (finalizers: string[]) =>
    onHost(
      'patch',
      'configmap/blocker',
      '--type=merge',
      `--patch=${JSON.stringify({ metadata: { finalizers } })}`,
    );
  await onHost('create', 'configmap', 'blocker');
  await setFinalizers(['example.com/hold']);
  try {
    expect(await request('admin', 'DELETE', `/clusters/${name}`)).toMatchObject(
      { status: 202, body: { status: { phase: 'Deleting' } } },
    );
    await eventually(async () =>
      expect((await findCluster(name))?.status.message).toContain(
        'example.com/hold',
      ),
    );
    expect((await request('admin', 'DELETE', `/clusters/${name}`)).status).toBe(
      202,
    );
    expect(
      (await request('admin', 'PATCH', `/clusters/${name}`, {})).status,
    ).toBe(409);
    expect(
      (await request('admin', 'POST', '/clusters', { name, owner: GUESTS }))
        .status,
    ).toBe(409);
  } finally {
    await setFinalizers([]);
  }
  await waitUntilGone(name);
  expect(await namespacesOf(name)).toEqual([]);
  expect(await volumesOf(cluster.status.namespace)).toEqual([]);
});
