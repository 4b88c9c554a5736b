import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createCluster,
  eventually,
  type Kubectl,
  kubectlFor,
  restartBackend,
  waitForPhase,
  workloadImage,
} from '../harness';
import { writeToClaim } from '../harness/workload';
import { waitForReason } from '../support/status';

const IDLE_SECONDS = 12;
const patiently = { timeoutMs: 180_000 };

async function nodesOf({ name }: Cluster) {
  return (await admin.listNodes(name)).items.map(
    node => `${node.name} ${node.status}`,
  );
}

/** Its pods want the same host port, so each needs a worker of its own. */
function deploy(
  kubectl: Kubectl,
  name: string,
  replicas: number,
  podSpec: object = {},
) {
  const labels = { app: name };
  const containers = [
    {
      name,
      image: workloadImage,
      command: ['sleep', '3600'],
      ports: [{ containerPort: 80, hostPort: 8080 }],
    },
  ];
  const template = {
    metadata: { labels },
    spec: { containers, terminationGracePeriodSeconds: 0, ...podSpec },
  };
  return kubectl(['apply', '--filename=-'], {
    input: {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name },
      spec: { replicas, selector: { matchLabels: labels }, template },
    },
  });
}

let cluster: Cluster;
let kubectl: Kubectl;

const expectRunning = (count: number) =>
  eventually(
    async () =>
      expect(
        await kubectl([
          'get',
          'deployment/web',
          '--output=jsonpath={.status.readyReplicas}',
        ]),
      ).toBe(`${count}`),
    patiently,
  );

beforeAll(async () => {
  await restartBackend({
    config: {
      edgeCluster: {
        profiles: { default: { workerIdleTime: `${IDLE_SECONDS}s` } },
      },
    },
  });
  const { name } = await createCluster({
    workers: { autoscale: { min: 0, max: 3 } },
    storage: { ephemeral: true },
  });
  cluster = await waitForPhase(name, 'Ready');
  kubectl = await kubectlFor(name);
});

it('adds a worker for each pod that would fit on one, and none for those that would not', async () => {
  expect(cluster.status.workers).toEqual({ desired: 0, ready: 0 });
  await deploy(kubectl, 'picky', 1, {
    nodeSelector: { 'example.com/gpu': 'yes' },
  });
  await deploy(kubectl, 'web', 2);

  await expectRunning(2);
  await waitForPhase(cluster.name, 'Ready');
  expect(await nodesOf(cluster)).toEqual(['worker-0 Ready', 'worker-1 Ready']);
});

it('drains a surplus worker within its disruption budget, and the autoscaler takes it back', async () => {
  await kubectl([
    'create',
    'poddisruptionbudget',
    'web',
    '--selector=app=web',
    '--min-available=2',
  ]);
  await admin.updateCluster(cluster.name, { workers: { count: 1 } });

  const { status } = await waitForReason(cluster.name, 'Draining');
  expect(status).toMatchObject({
    phase: 'Updating',
    message: expect.stringContaining(
      'a disruption budget holds the pod default/web-',
    ),
  });
  expect(await nodesOf(cluster)).toEqual([
    'worker-0 Ready',
    'worker-1 Ready,SchedulingDisabled',
  ]);
  await expectRunning(2);

  await admin.updateCluster(cluster.name, {
    workers: { autoscale: { min: 0, max: 3 } },
  });
  await eventually(
    async () =>
      expect(await nodesOf(cluster)).toEqual([
        'worker-0 Ready',
        'worker-1 Ready',
      ]),
    patiently,
  );
});

it('keeps an idle worker that holds a volume', async () => {
  await waitForPhase(cluster.name, 'Ready');
  await writeToClaim(kubectl, 'kept');
  await kubectl(['delete', 'deployment/web']);

  await sleep(2.5 * IDLE_SECONDS * 1000);

  expect(await writeToClaim(kubectl, '-still')).toBe('kept-still');
});

it('goes down to zero once idle, and never back up on the way', async () => {
  await kubectl(['delete', 'pvc/writer']);
  const seen: unknown[] = [];
  await eventually(async () => {
    const { phase, workers } = (await admin.getCluster(cluster.name)).status;
    seen.push(workers?.desired);
    expect({ phase, workers }).toEqual({
      phase: 'Ready',
      workers: { desired: 0, ready: 0 },
    });
  }, patiently);

  expect(seen).toEqual([...seen].sort().reverse());
  expect(await nodesOf(cluster)).toEqual([]);
  expect(
    await kubectl([
      'get',
      'secrets',
      '--namespace=kube-system',
      '--output=name',
    ]),
  ).not.toContain('node-password');
});
