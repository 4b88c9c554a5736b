import type { ClusterRequest } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createCluster,
  eventually,
  hostKubectl,
  request,
  restartBackend,
  SYSTEM_NAMESPACE,
  uniqueName,
  waitForPhase,
} from '../harness';
import { applyCluster } from '../support/applyCluster';
import { waitForReason } from '../support/status';

const MISSING_IMAGE = 'example.invalid/etcd:none';
const pullSecret = uniqueName('pull');
const names: Record<string, string> = {};

const CASES: Record<string, Partial<ClusterRequest>> = {
  image: {
    distribution: 'kubernetes',
    version: 'v1.34.99',
    storage: { ephemeral: true },
  },
  scheduling: { profile: 'nowhere' },
  crash: { profile: 'bad-flag', storage: { ephemeral: true } },
  quota: { profile: 'no-pods', storage: { ephemeral: true } },
  secret: { profile: 'private', storage: { ephemeral: true } },
};

beforeAll(async () => {
  const profiles = {
    default: {},
    'no-storage': { storageClassName: 'missing' },
    nowhere: { nodeSelector: { 'example.com/rack': 7 } },
    'bad-flag': { serverArgs: { apiServer: { 'no-such-flag': true } } },
    'no-pods': { quota: { pods: 0 } },
    private: { imagePullSecrets: [pullSecret] },
  };
  const distributions = {
    kubernetes: {
      versions: [{ version: 'v1.34.99', images: { datastore: MISSING_IMAGE } }],
    },
  };
  await restartBackend({
    config: { edgeCluster: { profiles, distributions } },
  });
  // All at once, since most of each test is waiting.
  for (const [what, fields] of Object.entries(CASES)) {
    names[what] = (await createCluster(fields)).name;
  }
});

it('names an image that cannot be pulled', async () => {
  await waitForPhase(names.image, 'Failed');
  expect(
    (await waitForReason(names.image, 'ImagePullFailed')).status.message,
  ).toContain(`cannot pull the image ${MISSING_IMAGE}`);
  expect(
    await request('guest', 'POST', `/clusters/${names.image}/kubeconfigs`, {}),
  ).toMatchObject({
    status: 409,
    body: { error: { message: expect.stringContaining(MISSING_IMAGE) } },
  });
});

it('names a missing storage class', async () => {
  const name = await applyCluster({ profile: 'no-storage' });

  const { status } = await waitForPhase(name, 'Failed');
  expect(status.message).toBe(
    'The volume data-datastore-0 is not bound: the host has no storage class "missing".',
  );
});

it('names why a pod cannot be scheduled, and carries on once the profile is changed', async () => {
  const { status } = await waitForReason(names.scheduling, 'Unschedulable');
  expect(status.message).toMatch(
    /datastore-0 cannot be scheduled: .*node affinity\/selector/,
  );

  await admin.updateCluster(names.scheduling, { profile: 'default' });
  await waitForPhase(names.scheduling, 'Ready');
});

it('names a quota that leaves no room for a pod', async () => {
  await eventually(async () =>
    expect((await admin.getCluster(names.quota)).status.message).toContain(
      'exceeded quota',
    ),
  );
});

it('names a missing pull Secret, and gives the pods a copy once it exists', async () => {
  expect((await waitForPhase(names.secret, 'Failed')).status.message).toContain(
    pullSecret,
  );

  const secret = (verb: string, ...args: string[]) =>
    hostKubectl([verb, 'secret', ...args, `--namespace=${SYSTEM_NAMESPACE}`]);
  await secret(
    'create',
    'docker-registry',
    pullSecret,
    '--docker-server=example.invalid',
    '--docker-username=a',
    '--docker-password=b',
  );
  try {
    const { status } = await waitForPhase(names.secret, 'Ready');
    const read = (object: string, path: string) =>
      hostKubectl([
        'get',
        object,
        `--namespace=${status.namespace}`,
        `--output=jsonpath={${path}}`,
      ]);
    const copy = await read('pod/server-0', '.spec.imagePullSecrets[0].name');
    expect(await read(`secret/${copy}`, '.type')).toBe(
      'kubernetes.io/dockerconfigjson',
    );
  } finally {
    await secret('delete', pullSecret);
  }
});

it('names a crash loop with its last words, and recovers from Failed', async () => {
  const { status } = await waitForReason(names.crash, 'CrashLoop');
  expect(status).toMatchObject({
    phase: 'Failed',
    message: expect.stringMatching(
      /server-0 is in a crash loop.*exit code 1.*apiserver exited/,
    ),
  });

  await admin.updateCluster(names.crash, { profile: 'default' });
  await waitForPhase(names.crash, 'Ready');
});

it('names a host without a default storage class, and carries on once it has one', async () => {
  const isDefault = 'storageclass.kubernetes.io/is-default-class';
  const { items } = await hostKubectl.json<{
    items: Array<{
      metadata: { name: string; annotations?: Record<string, string> };
    }>;
  }>(['get', 'storageclasses']);
  const defaults = items
    .filter(({ metadata }) => metadata.annotations?.[isDefault] === 'true')
    .map(({ metadata }) => metadata.name);
  const mark = (value: boolean) =>
    hostKubectl([
      'annotate',
      'storageclass',
      ...defaults,
      '--overwrite',
      `${isDefault}=${value}`,
    ]);
  let name: string;

  await mark(false);
  try {
    name = await applyCluster({});
    expect(
      (await waitForReason(name, 'NoStorageClass')).status.message,
    ).toContain('the host has no default storage class');
  } finally {
    await mark(true);
  }
  await waitForPhase(name, 'Ready');
});
