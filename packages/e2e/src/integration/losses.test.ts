import {
  lossesOf,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createCluster,
  createReadyCluster,
  eventually,
  fetchAs,
  env,
  guest,
  hostKubectl,
  kubectlFor,
  request,
  SYSTEM_NAMESPACE,
  waitForPhase,
  waitUntilGone,
  type Kubectl,
} from '../harness';
import { storedIn } from '../isolation/storedObjects';
import { conditionOf } from '../support/status';
import { putNode } from './support/host';
import { offering, usePodRunner } from './support/PodRunner';
import { startPlugin } from './support/testBackend';

const runner = usePodRunner();
runner.takesDevices = true;

const patchOnHost = (name: string, spec: object) =>
  hostKubectl([
    'patch',
    `edgecluster/${name}`,
    `--namespace=${SYSTEM_NAMESPACE}`,
    '--type=merge',
    `--patch=${JSON.stringify({ spec })}`,
  ]);

const lossesFor = (name: string, patch: object) =>
  guest.updateCluster(name, patch, { dryRun: true }).then(
    () => [],
    error =>
      lossesOf(error)?.map(loss => `${loss.kind} ${loss.name}`) ??
      Promise.reject(error),
  );

beforeAll(async () => {
  await putNode('node');
  await startPlugin({
    distributions: offering(),
    host: { tenantRoute: 'portForward' },
  });
});

describe('an edit', () => {
  let name: string;

  beforeAll(async () => {
    ({ name } = await createCluster({ sleeping: true }));
    await waitForPhase(name, 'Sleeping');
  });

  it('that is stale gets 412, and changes nothing', async () => {
    const { headers } = await fetchAs('guest')(
      `${env.backendUrl}/api/edge-cluster/v1/clusters/${name}`,
    );
    const ifMatch = String(headers.get('ETag'));
    const { etag } = await guest.updateCluster(
      name,
      { description: 'first' },
      { ifMatch },
    );

    await expect(
      guest.updateCluster(name, { description: 'second' }, { ifMatch }),
    ).rejects.toMatchObject({ statusCode: 412 });

    expect(await guest.getCluster(name)).toMatchObject({
      description: 'first',
      etag,
    });
    for (const typed of [
      `W/${etag}`,
      etag.slice(1, -1),
      `"other", ${etag}`,
      '*',
    ]) {
      await guest.updateCluster(
        name,
        { description: 'third' },
        { ifMatch: typed, dryRun: true },
      );
    }
  });

  it('among 200 at once is applied, or refused for the queue', async () => {
    const answers = await Promise.all(
      Array.from({ length: 200 }, (_, index) =>
        request('guest', 'PATCH', `/clusters/${name}`, {
          labels: { [`key-${index % 60}`]: 'set' },
        }),
      ),
    );

    const applied = answers.flatMap(({ status }, index) =>
      status === 200 ? [`key-${index % 60}`] : [],
    );
    expect(
      answers.filter(({ status }) => status !== 200 && status !== 429),
    ).toEqual([]);
    expect(applied.length).toBeGreaterThanOrEqual(32);
    expect(
      new Set(Object.keys((await guest.getCluster(name)).labels ?? {})),
    ).toEqual(new Set(applied));
  });

  it('that would set off a deletion must accept it', async () => {
    await patchOnHost(name, {
      deletionProtection: true,
      expiresAt: '2020-01-01T00:00:00Z',
    });

    const refusal = await request('guest', 'PATCH', `/clusters/${name}`, {
      deletionProtection: false,
    });

    expect(refusal).toMatchObject({
      status: 409,
      body: { losses: [{ kind: 'Cluster', name }] },
    });
    expect(
      await lossesFor(name, { deletionProtection: false, expiresAt: null }),
    ).toEqual([]);
    await guest.updateCluster(
      name,
      { deletionProtection: false },
      { acceptLoss: true },
    );
    await waitUntilGone(name);
  });
});

// The tests tell one story, in order.
describe('a cluster with a volume on a worker, and a device', () => {
  let cluster: Cluster;
  let kubectl: Kubectl;

  const workerClaims = async () =>
    (
      await storedIn<{
        metadata: { name: string; deletionTimestamp?: string };
      }>(cluster, 'persistentvolumeclaims')
    )
      .filter(
        ({ metadata }) =>
          metadata.name.includes('worker') && !metadata.deletionTimestamp,
      )
      .map(({ metadata }) => metadata.name);

  beforeAll(async () => {
    cluster = await createReadyCluster({
      exposure: { hostname: runner.hostname },
    });
    kubectl = await kubectlFor(cluster.name);
    const onWorker = {
      matchExpressions: [
        { key: 'kubernetes.io/hostname', operator: 'In', values: ['worker-1'] },
      ],
    };
    const shared = { accessModes: ['ReadWriteOnce'], storageClassName: '' };
    const items = [
      { kind: 'Node', metadata: { name: 'till' } },
      {
        kind: 'PersistentVolume',
        metadata: { name: 'orders' },
        spec: {
          ...shared,
          capacity: { storage: '1Gi' },
          local: { path: '/orders' },
          nodeAffinity: { required: { nodeSelectorTerms: [onWorker] } },
          claimRef: { namespace: 'default', name: 'orders' },
        },
      },
      {
        kind: 'PersistentVolumeClaim',
        metadata: { name: 'orders' },
        spec: { ...shared, resources: { requests: { storage: '1Gi' } } },
      },
    ].map(item => ({ apiVersion: 'v1', ...item }));
    await kubectl(['create', '--filename=-'], {
      input: { apiVersion: 'v1', kind: 'List', items },
    });
  });

  it('mixes workers and devices only once that is accepted', async () => {
    const { name } = cluster;
    expect(await lossesFor(name, { workers: { count: 2 } })).toEqual([
      `Network ${name}`,
    ]);
    await guest.updateCluster(
      name,
      { workers: { count: 2 } },
      { acceptLoss: true },
    );

    expect(
      lossesOf(await guest.createJoinToken(name).catch(error => error)),
    ).toMatchObject([{ kind: 'Network' }]);
    await guest.createJoinToken(name, {}, { acceptLoss: true });
    await eventually(async () => expect(await workerClaims()).toHaveLength(2));
  });

  it.each(['awake', 'asleep'])(
    'names what a change would lose while it is %s',
    async state => {
      const { name } = cluster;
      if (state === 'asleep') {
        await guest.updateCluster(name, { sleeping: true });
        await waitForPhase(name, 'Sleeping');
      }

      expect(await lossesFor(name, { workers: { count: 1 } })).toEqual([
        'Volume default/orders',
      ]);
      expect(
        await lossesFor(name, { workers: { autoscale: { min: 0, max: 1 } } }),
      ).toEqual(['Volume default/orders']);
      expect(
        await lossesFor(name, { workers: { autoscale: { min: 0, max: 2 } } }),
      ).toEqual([]);
      expect(await lossesFor(name, { exposure: { type: 'NodePort' } })).toEqual(
        ['Device till'],
      );
      expect(
        await lossesFor(name, { exposure: { hostname: 'api.example.com' } }),
      ).toEqual(['Device till']);
    },
  );

  it("keeps a worker's data through a scale-down that no request has accepted", async () => {
    await patchOnHost(cluster.name, { sleeping: false, workers: { count: 0 } });

    await eventually(async () =>
      expect(
        conditionOf(
          await admin.getCluster(cluster.name),
          'WorkerVolumesRemoved',
        )?.message,
      ).toContain('default/orders'),
    );
    expect(await workerClaims()).toEqual(['data-worker-1']);

    await guest.updateCluster(
      cluster.name,
      { workers: { count: 0 } },
      { acceptLoss: true },
    );
    await eventually(async () => expect(await workerClaims()).toEqual([]));
  });
});
