import { setTimeout as sleep } from 'node:timers/promises';
import type { V1Pod } from '@kubernetes/client-node';
import { createReadyCluster, deleteCluster, hostKubectl } from '../harness';
import { processesOf, usageOf } from '../support/podProcesses';
import { median, p95, printTable, ratio } from './report';

const PROFILES = ['default', 'small'];
// Go collects at least every two minutes, and hands memory back after that.
const SETTLE_MS = 180_000;
const SAMPLES = 24;
const SAMPLE_MS = 5_000;

async function processesIn(namespace: unknown): Promise<number[]> {
  const { items } = await hostKubectl.json<{ items: V1Pod[] }>([
    'get',
    'pods',
    `--namespace=${namespace}`,
  ]);
  return items.flatMap(pod => processesOf(pod));
}

it('an idle tenant', async () => {
  const clusters = await Promise.all(
    PROFILES.map(profile =>
      createReadyCluster({ distribution: 'kubernetes', profile }),
    ),
  );
  await sleep(SETTLE_MS);
  const processes = await Promise.all(
    clusters.map(({ status }) => processesIn(status.namespace)),
  );
  // etcd, the API server, the controller manager and the scheduler.
  expect(processes.map(pids => pids.length)).toEqual([4, 4]);
  const startSeconds = processes.map(pids => usageOf(pids).processorSeconds);
  const samples = PROFILES.map((): number[] => []);
  for (let sample = 0; sample < SAMPLES; sample++) {
    await sleep(SAMPLE_MS);
    processes.forEach((pids, index) =>
      samples[index].push(usageOf(pids).anonymousMib),
    );
  }
  printTable(`Two idle tenants: median (p95) of ${SAMPLES} samples`, [
    ['Profile', 'Anonymous memory', 'Ratio', 'Processor'],
    ...PROFILES.map((profile, index) => {
      const seconds =
        usageOf(processes[index]).processorSeconds - startSeconds[index];
      const [middle, high] = [median, p95].map(of =>
        of(samples[index]).toFixed(0),
      );
      return [
        profile,
        `${middle} MiB (${high})`,
        ratio(samples[index], samples[0]),
        `${((seconds * 1e6) / (SAMPLES * SAMPLE_MS)).toFixed(0)} millicores`,
      ];
    }),
  ]);
  await Promise.all(clusters.map(({ name }) => deleteCluster(name)));
}, 900_000);
