import {
  CLUSTER_STAGES,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createCluster,
  createReadyCluster,
  deleteCluster,
  eventually,
  GUESTS,
  hostKubectl,
  kubectlFor,
  namespacesOf,
  request,
  SYSTEM_NAMESPACE,
  uniqueName,
  waitForPhase,
  type Kubectl,
} from '../harness';
import { storedIn } from '../isolation/storedObjects';
import { conditionOf, waitForReason } from '../support/status';
import { LEASE_WEBHOOK } from '../support/deadWebhook';
import { putNode } from './support/host';
import { offering, usePodRunner, VERSIONS } from './support/PodRunner';
import { startPlugin } from './support/testBackend';

const runner = usePodRunner();
const [NEWER, OLDER] = VERSIONS;

async function change(
  name: string,
  patch: object,
  phase: 'Ready' | 'Sleeping' = 'Ready',
) {
  await admin.updateCluster(name, patch);
  return waitForPhase(name, phase);
}

const podUids = async (cluster: Cluster) =>
  (await storedIn<{ metadata: { uid: string } }>(cluster, 'pods')).map(
    ({ metadata }) => metadata.uid,
  );

beforeAll(async () => {
  await putNode('node');
  await startPlugin({ distributions: offering() });
});

// The tests tell one story, in order.
describe('a cluster', () => {
  let cluster: Cluster;
  let kubectl: Kubectl;

  it('is Ready once every part is, and its next command works', async () => {
    cluster = await createReadyCluster();
    kubectl = await kubectlFor(cluster.name);

    await kubectl(['run', 'first', '--image=none']);
    expect(
      CLUSTER_STAGES.map(({ type }) => conditionOf(cluster, type)?.status),
    ).toEqual(CLUSTER_STAGES.map(() => 'True'));
    expect(cluster.status).toMatchObject({
      endpoint: expect.stringMatching(/:7443$/),
      endOfSupport: '2026-10-27',
    });
    expect(
      await kubectl(['get', 'clusterroles', '--output=name']),
    ).not.toContain('probe');
  });

  it('is not Ready after a wake while no controller runs', async () => {
    await change(cluster.name, { sleeping: true }, 'Sleeping');
    runner.withoutControllers = true;
    await admin.updateCluster(cluster.name, { sleeping: false });

    const waiting = await waitForReason(cluster.name, 'ControllersStarting');
    expect(conditionOf(waiting, 'ServerReady')?.status).toBe('True');

    runner.withoutControllers = false;
    await hostKubectl([
      'delete',
      'pod/server-0',
      `--namespace=${cluster.status.namespace}`,
    ]);
    await waitForPhase(cluster.name, 'Ready');
  });

  it('runs its controllers although a webhook refuses every Lease', async () => {
    await kubectl(['create', '--filename=-'], { input: LEASE_WEBHOOK });
    await change(cluster.name, { sleeping: true }, 'Sleeping');
    await change(cluster.name, { sleeping: false });

    await kubectl(['create', 'deployment', 'web', '--image=none']);

    await eventually(async () =>
      expect(await kubectl(['get', 'replicasets', '--output=name'])).toContain(
        '/web-',
      ),
    );
    await kubectl(['delete', '--filename=-'], { input: LEASE_WEBHOOK });
  });

  it('waits for DNS after a wake if it has a device, unless its admins have turned DNS off', async () => {
    await kubectl(['create', '--filename=-'], {
      input: {
        apiVersion: 'v1',
        kind: 'Node',
        metadata: { name: 'till' },
        status: { conditions: [{ type: 'Ready', status: 'True' }] },
      },
    });
    await change(cluster.name, { sleeping: true }, 'Sleeping');
    await admin.updateCluster(cluster.name, { sleeping: false });

    const { status } = await waitForReason(cluster.name, 'SystemPodStarting');
    expect(status.message).toBe('Waiting for kube-system/coredns to run.');

    await kubectl([
      'scale',
      'deployment/coredns',
      '--namespace=kube-system',
      '--replicas=0',
    ]);
    await waitForPhase(cluster.name, 'Ready', { timeoutMs: 15_000 });
  });

  it('keeps its own default storage class when it gets workers', async () => {
    const isDefault = 'storageclass.kubernetes.io/is-default-class';
    await kubectl(['create', '--filename=-'], {
      input: {
        apiVersion: 'storage.k8s.io/v1',
        kind: 'StorageClass',
        metadata: { name: 'own', annotations: { [isDefault]: 'true' } },
        provisioner: 'example.com/own',
      },
    });

    await admin.updateCluster(
      cluster.name,
      { workers: { count: 1 } },
      { acceptLoss: true },
    );

    await waitForReason(cluster.name, 'NodeJoining');
    expect(await kubectl(['get', 'storageclasses', '--no-headers'])).toMatch(
      /^local-path {2}.*\nown \(default\)/,
    );
    await change(cluster.name, { workers: { count: 0 } });
  });

  it('runs on, and can be changed, once its version has left the offer', async () => {
    const pods = await podUids(cluster);
    await startPlugin({ distributions: offering([OLDER]) });

    await change(cluster.name, { labels: { kept: 'yes' } });

    expect(await podUids(cluster)).toEqual(pods);
    await change(cluster.name, { sleeping: true }, 'Sleeping');
    await change(cluster.name, { sleeping: false });
    expect(JSON.stringify(await storedIn(cluster, 'pods'))).toContain(
      `mirror.example/api:${NEWER}`,
    );
    const body = { name: uniqueName(), owner: GUESTS, version: NEWER };
    expect(
      (await request('admin', 'POST', '/clusters', body)).body.error.message,
    ).toContain('is not on offer');
  });

  it('leaves nothing on the host once it is deleted', async () => {
    await deleteCluster(cluster.name);

    expect(await namespacesOf(cluster.name)).toEqual([]);
  });
});

it('keeps the port 6443 for a cluster whose status records none', async () => {
  const { name } = await createCluster({ sleeping: true });
  await waitForPhase(name, 'Sleeping');
  await hostKubectl([
    ...['patch', `edgecluster/${name}`, `--namespace=${SYSTEM_NAMESPACE}`],
    ...[
      '--subresource=status',
      '--type=merge',
      '--patch={"status":{"defaultApiPort":null}}',
    ],
  ]);

  const { status } = await change(name, { description: 'Old' }, 'Sleeping');

  expect(status.endpoint).toMatch(/:6443$/);
});
