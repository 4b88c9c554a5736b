import {
  admin,
  CLUSTER_TIMEOUT_MS,
  createReadyCluster,
  eventually,
  findEntity,
  kubectlFor,
  resetBackend,
  waitForPhase,
} from '../harness';
import { dev } from '../harness/dev';
import { deployWeb, fetchWebFromInside } from '../harness/workload';

beforeAll(resetBackend);

it('clusters survive ./dev stop and ./dev start', async () => {
  const clusters = await Promise.all(
    (['k3s', 'kubernetes'] as const).map(async distribution => {
      const cluster = await createReadyCluster({
        distribution,
        workers: { count: 1 },
      });
      const kubectl = await kubectlFor(cluster.name);
      await deployWeb(kubectl, distribution);
      return { cluster, kubectl };
    }),
  );

  await dev('stop');
  await expect(admin.getOptions()).rejects.toThrow();
  await dev('start', '--detach');

  for (const { cluster, kubectl } of clusters) {
    await eventually(
      () => kubectl(['--request-timeout=3s', 'get', 'deployment/web']),
      { timeoutMs: CLUSTER_TIMEOUT_MS },
    );
    expect(await waitForPhase(cluster.name, 'Ready')).toMatchObject({
      id: cluster.id,
      status: { endpoint: cluster.status.endpoint },
    });
    expect(await fetchWebFromInside(kubectl)).toBe(`${cluster.distribution}\n`);
    expect(await findEntity(cluster.name)).toBeDefined();
  }
});
