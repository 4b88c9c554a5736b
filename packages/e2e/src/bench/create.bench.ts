import type {
  Cluster,
  ClusterRequest,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Pod } from '@kubernetes/client-node';
import {
  admin,
  createCluster,
  createReadyCluster,
  deleteCluster,
  hostKubectl,
  restartBackend,
  waitForPhase,
} from '../harness';
import { removePools, waitForMembers } from '../support/pools';
import { DirectCopy, pollOf } from './DirectCopy';
import { getWith } from './https';
import { InspectedBackend, type LoopDelay } from '../support/InspectedBackend';
import { printTable, ratio, RUNS, summarize, timed } from './report';

const BURST = 8;
const TIMEOUT_MS = RUNS * 10 * 60_000;
const COLD = { distribution: 'kubernetes' } as const;
// Other than the cold ones only in a range, so that they do not claim it.
const POOLED = { ...COLD, network: { podCidr: '10.60.0.0/16' } };

let baseline: DirectCopy;

const startDirectly = (atOnce = 1): Promise<string> => baseline.start(atOnce);

async function untilUsable(name: string, atOnce = 1): Promise<Cluster> {
  const cluster = await waitForPhase(name, 'Ready', pollOf(atOnce));
  const { kubeconfig } = await admin.createKubeconfig(name, {});
  await getWith(kubeconfig, '/api/v1/nodes');
  return cluster;
}

async function create(
  fields: Partial<ClusterRequest>,
  atOnce = 1,
): Promise<[ms: number, cluster: Cluster]> {
  const startedAt = performance.now();
  const cluster = await untilUsable((await createCluster(fields)).name, atOnce);
  return [performance.now() - startedAt, cluster];
}

async function restartsIn(namespaces: unknown[]): Promise<number> {
  const { items } = await hostKubectl.json<{ items: V1Pod[] }>([
    'get',
    'pods',
    '--all-namespaces',
  ]);
  return items
    .filter(({ metadata }) => namespaces.includes(metadata?.namespace))
    .flatMap(({ status }) => [
      ...(status?.initContainerStatuses ?? []),
      ...(status?.containerStatuses ?? []),
    ])
    .reduce((sum, { restartCount }) => sum + restartCount, 0);
}

function inBurst<Result>(work: () => Promise<Result>): Promise<Result[]> {
  return Promise.all(Array.from({ length: BURST }, work));
}

beforeAll(async () => {
  await removePools();
  const { name, status } = await createReadyCluster(COLD);
  baseline = await DirectCopy.of(String(status.namespace));
  await deleteCluster(name);
});

afterEach(() => baseline.removeAll());

describe('with a pool', () => {
  beforeAll(() =>
    restartBackend({
      config: { edgeCluster: { pools: [{ size: 1, ...POOLED }] } },
    }),
  );
  afterAll(removePools);

  it(
    'one at a time',
    async () => {
      const [direct, cold, woken, pooled]: number[][] = [[], [], [], []];
      for (let run = 0; run < RUNS; run++) {
        const [member] = await waitForMembers(1);
        direct.push(await timed(startDirectly));
        await baseline.removeAll();

        const [coldMs, { name }] = await create(COLD);
        cold.push(coldMs);
        await admin.updateCluster(name, { sleeping: true });
        await waitForPhase(name, 'Sleeping');
        woken.push(
          await timed(async () => {
            await admin.updateCluster(name, { sleeping: false });
            await untilUsable(name);
          }),
        );
        await deleteCluster(name);

        const [pooledMs, claimed] = await create(POOLED);
        expect(claimed.id).toBe(member.status?.id);
        pooled.push(pooledMs);
        await deleteCluster(claimed.name);
      }
      printTable(`Median (p95) of ${RUNS} runs`, [
        ['Measure', 'Takes', 'Ratio'],
        ['Applied directly', summarize(direct, 's'), ''],
        ['Cold create', summarize(cold, 's'), ratio(cold, direct)],
        ['Create from a pool', summarize(pooled, 's'), ratio(pooled, direct)],
        ['Wake, to cold create', summarize(woken, 's'), ratio(woken, cold)],
      ]);
    },
    TIMEOUT_MS,
  );
});

it(
  `${BURST} at once`,
  async () => {
    const backend = await InspectedBackend.open();
    const [direct, cold]: number[][] = [[], []];
    const restarts = { direct: 0, cold: 0 };
    const delays: LoopDelay[] = [];
    for (let run = 0; run < RUNS; run++) {
      let namespaces: string[] = [];
      direct.push(
        await timed(async () => {
          namespaces = await inBurst(() => startDirectly(BURST));
        }),
      );
      restarts.direct += await restartsIn(namespaces);
      await baseline.removeAll();

      let made: Array<[number, Cluster]> = [];
      delays.push(
        await backend.loopDelayDuring(async () => {
          made = await inBurst(() => create(COLD, BURST));
        }),
      );
      expect(new Set(made.map(([, { id }]) => id)).size).toBe(BURST);
      cold.push(Math.max(...made.map(([ms]) => ms)));
      restarts.cold += await restartsIn(
        made.map(([, { status }]) => status.namespace),
      );
      await Promise.all(made.map(([, { name }]) => deleteCluster(name)));
    }
    await backend.close();
    const delay = (field: keyof LoopDelay): string =>
      summarize(
        delays.map(each => each[field]),
        'ms',
      );
    printTable(`Until the last of ${BURST}: median (p95) of ${RUNS} runs`, [
      ['Measure', 'Takes', 'Ratio', 'Container restarts'],
      ['Applied directly', summarize(direct, 's'), '', `${restarts.direct}`],
      ['Cold', summarize(cold, 's'), ratio(cold, direct), `${restarts.cold}`],
      ['Event-loop delay, median', delay('medianMs'), '', ''],
      ['Event-loop delay, p99', delay('p99Ms'), '', ''],
      ['Event-loop delay, worst', delay('worstMs'), '', ''],
    ]);
  },
  TIMEOUT_MS,
);
