import { join } from 'node:path';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { repoRoot } from '@edge-cluster/dev';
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
  SYSTEM_NAMESPACE,
  waitForPhase,
  type Kubectl,
} from '../harness';
import { storedIn } from '../isolation/storedObjects';
import { applyCluster } from '../support/applyCluster';
import { ClusterWriter } from '../support/backendInternals';
import { HostProxy } from '../support/HostProxy';
import { waitForReason } from '../support/status';
import { putNode } from './support/host';
import { offering, usePodRunner } from './support/PodRunner';
import { startPlugin, stopTestBackend } from './support/testBackend';

usePodRunner();

const CONFIG = { distributions: offering() };
const IN_SYSTEM = `--namespace=${SYSTEM_NAMESPACE}`;

let cluster: Cluster;
let kubectl: Kubectl;
let pods: string[];

const podUids = async () =>
  (await storedIn<{ metadata: { uid: string } }>(cluster, 'pods')).map(
    ({ metadata }) => metadata.uid,
  );

const onHost = (path: string) =>
  hostKubectl([
    'get',
    `edgecluster/${cluster.name}`,
    IN_SYSTEM,
    `--output=jsonpath=${path}`,
  ]);

const waitForNewPod = (before: string[]) =>
  eventually(async () =>
    expect((await podUids()).filter(uid => !before.includes(uid))).toHaveLength(
      1,
    ),
  );

async function installAgain() {
  await hostKubectl([
    'apply',
    `--filename=${join(repoRoot(), 'deploy/rbac.yaml')}`,
  ]);
  await startPlugin(CONFIG);
}

async function expectTakenUp(formerUid: string) {
  await eventually(async () =>
    expect(await onHost('{.metadata.uid}')).not.toBe(formerUid),
  );
  const {
    id,
    createdAt,
    owner,
    deletionProtection,
    status: { endpoint },
  } = cluster;
  expect(await waitForPhase(cluster.name, 'Ready')).toMatchObject({
    id,
    createdAt,
    owner,
    deletionProtection,
    status: { endpoint },
  });
  expect(await podUids()).toEqual(pods);
  expect(await onHost('{.metadata.annotations}')).toContain('stolen');
  await kubectl(['get', 'configmap/orders']);
  await kubectlFor(cluster.name);
}

beforeAll(async () => {
  await putNode('node');
  await startPlugin(CONFIG);
  cluster = await createReadyCluster();
  kubectl = await kubectlFor(cluster.name);
  await kubectl(['create', 'configmap', 'orders']);
  const before = await podUids();
  await admin.retireNode(cluster.name, 'stolen', { force: true });
  await waitForNewPod(before);
  await eventually(() => kubectl(['get', 'configmap/orders']));
  await waitForPhase(cluster.name, 'Ready');
  pods = await podUids();
});

describe('a cluster', () => {
  it('runs on through the deletion of the CRD, and is taken up again', async () => {
    const uid = await onHost('{.metadata.uid}');

    await hostKubectl(['delete', 'crd/edgeclusters.edgecluster.dev']);

    await expectTakenUp(uid);
  });

  it('does the same through the deletion of the system namespace, also when it is protected', async () => {
    cluster = await admin.updateCluster(cluster.name, {
      deletionProtection: true,
    });
    await waitForPhase(cluster.name, 'Ready');
    const uid = await onHost('{.metadata.uid}');

    await hostKubectl(['delete', `namespace/${SYSTEM_NAMESPACE}`]);
    await kubectl(['get', 'configmap/orders']);
    await installAgain();

    await expectTakenUp(uid);
  });

  it('is taken up after its object was removed by force while no backend ran', async () => {
    cluster = await admin.updateCluster(cluster.name, {
      deletionProtection: false,
    });
    await eventually(async () =>
      expect(
        atob(
          await hostKubectl([
            'get',
            'secret/cluster',
            `--namespace=${cluster.status.namespace}`,
            '--output=jsonpath={.data.record\\.json}',
          ]),
        ),
      ).toContain('"deletionProtection":false'),
    );
    const uid = await onHost('{.metadata.uid}');
    await stopTestBackend();

    await hostKubectl([
      'patch',
      `edgecluster/${cluster.name}`,
      IN_SYSTEM,
      '--type=merge',
      '--patch={"metadata":{"finalizers":null}}',
    ]);
    await hostKubectl(['delete', `edgecluster/${cluster.name}`, IN_SYSTEM]);
    await startPlugin(CONFIG);

    await expectTakenUp(uid);
  });

  it('keeps its status against a write from a stale copy', async () => {
    const stale = JSON.parse(await onHost('{}'));
    await admin.updateCluster(cluster.name, { description: 'later' });
    await waitForPhase(cluster.name, 'Ready');
    const proxy = await HostProxy.start();
    const path = `/apis/edgecluster.dev/v1alpha1/namespaces/${SYSTEM_NAMESPACE}/edgeclusters/${cluster.name}`;
    const host = { clusterPath: () => path, clusters: { observe: () => {} } };

    const writing = new ClusterWriter(
      host as never,
      proxy.client(),
      stale,
    ).checkpoint({ dataVolume: 'former' });

    await expect(writing.finally(() => proxy.close())).rejects.toMatchObject({
      httpCode: 422,
    });
    expect(await onHost('{.status.dataVolume}')).not.toBe('former');
  });

  it('is stopped, with its data, for as long as a recovered copy of it exists', async () => {
    // It stands for one on another host. This one's namespace is not its own, so it builds nothing.
    const fromBackup = {
      id: `${cluster.id}-20270101000000-000000`,
      keepIdentity: true,
    };
    const copy = await applyCluster({ fromBackup });
    await eventually(async () =>
      expect((await admin.getCluster(copy)).status.operation).toBeDefined(),
    );
    await hostKubectl([
      'patch',
      `edgecluster/${copy}`,
      IN_SYSTEM,
      '--subresource=status',
      '--type=merge',
      `--patch={"status":{"apiFirstUpAt":"${new Date().toISOString()}"}}`,
    ]);
    await startPlugin(CONFIG);

    await waitForReason(cluster.name, 'Superseded');
    await eventually(async () =>
      expect(await podUids()).toEqual(pods.slice(0, 1)),
    );

    await deleteCluster(copy);
    await waitForPhase(cluster.name, 'Ready');
    await kubectl(['get', 'configmap/orders']);
  });

  it('is still deleted by a request that names it', async () => {
    await deleteCluster(cluster.name);

    expect(await namespacesOf(cluster.name)).toEqual([]);
  });
});

describe('a cluster with shared nodes', () => {
  const podNamespace = () =>
    hostKubectl([
      'get',
      `namespace/${cluster.status.namespace}-pods`,
      '--ignore-not-found',
      '--output=jsonpath={.metadata.uid}',
    ]);

  it('is taken up with both its namespaces, and no pod restarts', async () => {
    await startPlugin({
      ...CONFIG,
      host: { sharedNodes: { allowedOwners: [GUESTS] } },
    });
    const { name } = await createCluster({ workers: { shared: true } });
    // No syncer runs here, so DNS is as far as it gets.
    cluster = await waitForReason(name, 'SystemPodStarting');
    const uid = await onHost('{.metadata.uid}');
    const before = [await podUids(), await podNamespace()];

    await hostKubectl(['delete', 'crd/edgeclusters.edgecluster.dev']);

    await eventually(async () =>
      expect(await onHost('{.metadata.uid}')).not.toBe(uid),
    );
    await waitForReason(name, 'SystemPodStarting');
    expect([await podUids(), await podNamespace()]).toEqual(before);
  });

  it('takes both along when it is deleted', async () => {
    await deleteCluster(cluster.name);

    expect(await namespacesOf(cluster.name)).toEqual([]);
    expect(await podNamespace()).toBe('');
  });
});
