import { setTimeout as sleep } from 'node:timers/promises';
import type { V1Pod } from '@kubernetes/client-node';
import {
  createReadyCluster,
  eventually,
  kubectlFor,
  startDeleting,
  waitForPhase,
  withPodsHeld,
} from '../harness';
import { ControlPlane } from '../lifecycle/ControlPlane';
import { processesOf } from '../support/podProcesses';

// The length of the overload that a cluster must outlast.
const STALL_MS = 120_000;

let k3s: ControlPlane;
let kubernetes: ControlPlane;

const processesIn = async (plane: ControlPlane, pod: string) =>
  processesOf(await plane.json<V1Pod>(`pod/${pod}`));

async function expectControllers({ name }: ControlPlane, deployment: string) {
  await waitForPhase(name, 'Ready');
  const kubectl = await kubectlFor(name);
  await eventually(() =>
    kubectl(['create', 'deployment', deployment, '--image=none']),
  );
  await eventually(async () =>
    expect(await kubectl(['get', 'pods', '--output=name'])).toContain(
      `pod/${deployment}-`,
    ),
  );
}

beforeAll(async () => {
  [k3s, kubernetes] = await Promise.all(
    (['k3s', 'kubernetes'] as const).map(
      async distribution =>
        new ControlPlane(await createReadyCluster({ distribution })),
    ),
  );
});
afterAll(() =>
  Promise.all([k3s, kubernetes].map(({ name }) => startDeleting(name))),
);

// Stopped, etcd answers neither its own probe nor the API, so every probe and every renewal of a Lease fails.
it('restarts nothing when the datastore gets no processor time for two minutes', async () => {
  const planes = [k3s, kubernetes];
  const before = await Promise.all(planes.map(plane => plane.restarts()));
  const pids = (
    await Promise.all(planes.map(plane => processesIn(plane, 'datastore-0')))
  ).flat();

  pids.forEach(pid => process.kill(pid, 'SIGSTOP'));
  try {
    await sleep(STALL_MS);
  } finally {
    pids.forEach(pid => process.kill(pid, 'SIGCONT'));
  }

  await Promise.all(
    planes.map(plane => expectControllers(plane, 'after-stall')),
  );
  expect(await Promise.all(planes.map(plane => plane.restarts()))).toEqual(
    before,
  );
});

it('has a k3s server wait for a datastore that starts late', async () => {
  const pods = await k3s.pods();

  await withPodsHeld(
    k3s.name,
    async () => {
      await k3s.kill('datastore-0', 'server-0');
      await eventually(() =>
        k3s.kubectl(['exec', 'server-0', '--', 'sh', '-c', ':']),
      );
      // k3s itself would have given up after five seconds.
      await sleep(8_000);
    },
    "object.metadata.name == 'datastore-0'",
  );

  await k3s.waitForSuccessors(pods);
  expect(await k3s.restarts('server-0')).toBe(0);
});

it('starts a k3s server again whose stored keys are sealed with another token', async () => {
  const key = (
    await k3s.etcdctl(['get', '/bootstrap/', '--prefix', '--keys-only'])
  ).trim();
  await k3s.etcdctl(['put', key, 'what the token of this server cannot open']);
  const pods = await k3s.pods('server');
  const kubectl = await kubectlFor(k3s.name);

  await k3s.kill('server-0');

  await k3s.waitForSuccessors(pods);
  expect(await k3s.restarts('server-0')).toBeGreaterThan(0);
  expect(await kubectl(['get', 'deployments', '--output=name'])).toContain(
    'after-stall',
  );
});
