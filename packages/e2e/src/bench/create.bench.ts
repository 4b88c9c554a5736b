import type {
  Cluster,
  DistributionName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  CLUSTER_TIMEOUT_MS,
  createCluster,
  deleteCluster,
  eventually,
  hostKubectl,
  kubectlFor,
  waitForPhase,
} from '../harness';
import { describeMachine, formatTable, summarize } from './report';

const RUNS = Number(process.env.EDGE_CLUSTER_BENCH_RUNS ?? 5);
const CASES: Array<[DistributionName, number]> = [
  ['k3s', 0],
  ['k3s', 1],
  ['kubernetes', 0],
  ['kubernetes', 1],
];
const POLL = { timeoutMs: CLUSTER_TIMEOUT_MS, intervalMs: 100 };

interface Sample {
  label: string;
  ready: number;
  usable: number;
  nodes: number;
}

/** Goes by the image that ran, so that no setting can pass the stand-in off as k3s. */
async function labelOf({ distribution, status }: Cluster): Promise<string> {
  const images = await hostKubectl([
    'get',
    'pod/server-0',
    `--namespace=${status.namespace}`,
    '--output=jsonpath={.spec.containers[*].image}',
  ]);
  return images.includes('stand-in') ? 'k3s stand-in (not k3s)' : distribution;
}

async function measure(
  distribution: DistributionName,
  count: number,
): Promise<Sample> {
  const startedAt = performance.now();
  const seconds = (): number => (performance.now() - startedAt) / 1000;

  const { name } = await createCluster({ distribution, workers: { count } });
  const cluster = await waitForPhase(name, 'Ready', POLL);
  const ready = seconds();
  const kubectl = await kubectlFor(name);
  const nodes = await eventually(
    () => kubectl.json<{ items: unknown[] }>(['get', 'nodes']),
    POLL,
  );
  const usable = seconds();

  const label = await labelOf(cluster);
  await deleteCluster(name);
  return { label, ready, usable, nodes: nodes.items.length };
}

describe('time from the create request', () => {
  const rows = [['Distribution', 'Workers', 'To Ready', 'To kubectl']];

  beforeAll(() => {
    if (!Number.isInteger(RUNS) || RUNS < 1) {
      throw new Error('EDGE_CLUSTER_BENCH_RUNS must be a whole number from 1.');
    }
  });

  afterAll(() => {
    process.stdout.write(
      `\nMedian (range) of ${RUNS} run(s), on ${describeMachine()}\n\n${formatTable(
        rows,
      )}\n\n`,
    );
  });

  it.each(CASES)(
    'distribution %s with %d worker(s)',
    async (distribution, count) => {
      const samples: Sample[] = [];
      while (samples.length < RUNS) {
        const sample = await measure(distribution, count);
        expect(sample.nodes).toBe(count);
        samples.push(sample);
      }
      rows.push([
        samples[0].label,
        String(count),
        summarize(samples.map(sample => sample.ready)),
        summarize(samples.map(sample => sample.usable)),
      ]);
    },
    RUNS * CLUSTER_TIMEOUT_MS,
  );
});
