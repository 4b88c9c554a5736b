import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createReadyCluster,
  deleteCluster,
  eventually,
  GUESTS,
  hostKubectl,
  isOnHost,
  kubectlFor,
  request,
  SYSTEM_NAMESPACE,
  uniqueName,
  waitForPhase,
} from '../harness';
import { storedIn } from '../isolation/storedObjects';
import { applyCluster } from '../support/applyCluster';
import { conditionOf, waitForReason } from '../support/status';
import { applyToHost, putNode } from './support/host';
import { offering, usePodRunner, VERSIONS } from './support/PodRunner';
import { startPlugin } from './support/testBackend';

// A server asks for 140m of CPU, and its datastore for 50m.
const runner = usePodRunner();
const [NEWER, OLDER] = VERSIONS;
let cluster: Cluster;

const serverUid = () =>
  hostKubectl([
    'get',
    'pod/server-0',
    `--namespace=${cluster.status.namespace}`,
    '--output=jsonpath={.metadata.uid}',
  ]);

/** A pod of somebody else's. */
async function addPod(name: string, cpu: string, priorityClassName?: string) {
  const containers = [
    { name, image: 'none', resources: { requests: { cpu } } },
  ];
  await applyToHost({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: 'default' },
    spec: { containers, priorityClassName },
  });
}

async function members(): Promise<string[]> {
  const phases = await hostKubectl([
    ...[
      'get',
      'edgeclusters',
      `--namespace=${SYSTEM_NAMESPACE}`,
      '--selector=edgecluster.dev/pool',
    ],
    '--output=jsonpath={.items[*].status.phase}',
  ]);
  return phases.split(' ').filter(Boolean);
}

beforeAll(async () => {
  await putNode('node', { cpu: '240m' });
  await startPlugin({ distributions: offering() });
  cluster = await createReadyCluster({ version: OLDER });
});

// The tests tell one story, in order.
describe('a host with room for one cluster', () => {
  it('refuses a second at once, but not one that sleeps', async () => {
    const body = { name: uniqueName(), owner: GUESTS };

    expect(await request('guest', 'POST', '/clusters', body)).toMatchObject({
      status: 409,
      body: {
        error: {
          message: expect.stringContaining(
            'fails the check "room". No node of the host has 140m of CPU and 504Mi of memory left for the pod server-0.',
          ),
        },
      },
    });
    expect(await isOnHost(body.name)).toBe(false);
    expect(
      (
        await request('guest', 'POST', '/clusters?dryRun=true', {
          ...body,
          sleeping: true,
        })
      ).status,
    ).toBe(202);
  });

  it('keeps the only server while another pod waits for its room, and lets the upgrade be taken back', async () => {
    const uid = await serverUid();
    await addPod('rival', '100m');
    await hostKubectl([
      'wait',
      'pod/rival',
      '--for=condition=PodScheduled=false',
    ]);
    await startPlugin({ distributions: offering([NEWER]) });

    await admin.updateCluster(cluster.name, { version: NEWER });

    const { status } = await waitForReason(cluster.name, 'NoRoomToRestart');
    expect(status).toMatchObject({
      phase: 'Updating',
      version: OLDER,
      startedVersion: OLDER,
    });
    const kubectl = await kubectlFor(cluster.name);
    expect(await kubectl(['get', '--raw=/version'])).toContain(OLDER);

    await admin.updateCluster(cluster.name, { version: OLDER });
    await waitForPhase(cluster.name, 'Ready');
    expect(await serverUid()).toBe(uid);
    await hostKubectl(['delete', 'pod/rival']);
  });

  it('goes back to a version that has left the offer, if the new server has never started', async () => {
    runner.holds = pod => JSON.stringify(pod.spec).includes(`api:${NEWER}`);
    await admin.updateCluster(cluster.name, { version: NEWER });
    await waitForReason(cluster.name, 'PodStarting');

    await admin.updateCluster(cluster.name, { version: OLDER });

    expect((await waitForPhase(cluster.name, 'Ready')).status.version).toBe(
      OLDER,
    );
    expect(JSON.stringify(await storedIn(cluster, 'pods'))).toContain(
      `mirror.example/api:${OLDER}`,
    );
    runner.holds = () => false;
  });

  it('upgrades before a new cluster that waits for the same room, and then cannot go back', async () => {
    const newcomer = await applyCluster({});
    await eventually(async () =>
      expect(
        conditionOf(await admin.getCluster(newcomer), 'ServerReady')?.reason,
      ).toBe('Unschedulable'),
    );

    await admin.updateCluster(cluster.name, { version: NEWER });

    await waitForReason(newcomer, 'HostFull');
    const { status } = await waitForPhase(cluster.name, 'Ready', {
      timeoutMs: 60_000,
    });
    expect(status).toMatchObject({ version: NEWER, startedVersion: NEWER });
    await waitForReason(newcomer, 'Unschedulable');
    const refusal = await request(
      'admin',
      'PATCH',
      `/clusters/${cluster.name}`,
      { version: OLDER },
    );
    expect(refusal.body.error.message).toContain('a server has run it');
    await deleteCluster(newcomer);
  });

  it("gives a sleeping cluster's room to a pool, and takes it back for the wake", async () => {
    await admin.updateCluster(cluster.name, { sleeping: true });
    await waitForPhase(cluster.name, 'Sleeping');
    await startPlugin({ distributions: offering(), pools: [{ size: 2 }] });
    await eventually(async () => expect(await members()).toEqual(['Ready']));

    await admin.updateCluster(cluster.name, { sleeping: false });

    await waitForPhase(cluster.name, 'Ready', { timeoutMs: 90_000 });
    await eventually(async () => expect(await members()).toEqual([]));
  });
});

it('restarts a control plane past a pod of lower priority, and onto a node that its volume can follow it to', async () => {
  await putNode('other', { cpu: '240m', labels: { rack: 'new' } });
  await applyToHost({
    apiVersion: 'scheduling.k8s.io/v1',
    kind: 'PriorityClass',
    metadata: { name: 'batch' },
    value: -1,
  });
  const profiles = { default: {}, moved: { nodeSelector: { rack: 'new' } } };
  await startPlugin({ distributions: offering(), profiles });

  await admin.updateCluster(cluster.name, { profile: 'moved' });
  await waitForPhase(cluster.name, 'Ready', { timeoutMs: 60_000 });
  expect(await storedIn(cluster, 'pods')).toMatchObject(
    Array(2).fill({ spec: { nodeName: 'other' } }),
  );

  await hostKubectl(['cordon', 'node']);
  await addPod('batch', '100m', 'batch');
  await hostKubectl([
    'wait',
    'pod/batch',
    '--for=condition=PodScheduled=false',
  ]);
  const uid = await serverUid();
  await admin.updateCluster(cluster.name, {
    exposure: { hostname: 'store.example.com' },
  });
  await waitForPhase(cluster.name, 'Ready', { timeoutMs: 60_000 });
  expect(await serverUid()).not.toBe(uid);
});
