import { setTimeout as sleep } from 'node:timers/promises';
import { openCluster } from '../browser/clusterPage';
import { withPortal } from '../browser/withPortal';
import { createReadyCluster, eventually, guest } from '../harness';
import { Writer } from '../lifecycle/Writer';
import { describeMachine, formatTable, summarizeMs } from './report';

const PODS = 10_000;
const RUNS = 20;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

async function repeat(
  measure: (run: number) => Promise<number>,
): Promise<number[]> {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    times.push(await measure(run));
  }
  return times;
}

it(`shows ${PODS} pods`, async () => {
  const { name } = await createReadyCluster({ distribution: 'kubernetes' });
  const writer = await Writer.for(name);
  await eventually(() => writer.kubectl(['get', 'serviceaccount/default']));
  const addPod = async (pod: string): Promise<void> => {
    const spec = {
      schedulerName: 'nobody',
      containers: [{ name: 'a', image: 'none' }],
    };
    expect(await writer.create('pods', { metadata: { name: pod }, spec })).toBe(
      201,
    );
  };
  let added = 0;
  await Promise.all(
    Array.from({ length: 8 }, async () => {
      while (added < PODS) {
        await addPod(`pod-${added++}`);
      }
    }),
  );

  const page = async (): Promise<void> => {
    const query = { sort: '-name', q: 'pod-', limit: 50 };
    expect((await guest.listPods(name, query)).totalItems).toBe(PODS);
  };
  const rows = [
    ['Measure', 'Takes'],
    ['The first request', `${(await timed(page)).toFixed(0)} ms`],
    ['A sorted, searched page', summarizeMs(await repeat(() => timed(page)))],
  ];

  await withPortal('light', async portal => {
    const shown = (pod: string): Promise<unknown> =>
      portal.page.waitForFunction(
        text => document.querySelector('tbody')?.textContent?.includes(text),
        pod,
      );
    await openCluster(portal, name);
    await portal.openTab('Pods');
    await shown('pod-0');
    const delays = await repeat(async run => {
      // Signals are spaced by a second, so changes come at every point of it.
      await sleep((run * 100) % 1_000);
      const pod = `new-${RUNS - run}-x`;
      await addPod(pod);
      return timed(() => shown(pod));
    });
    rows.push(['A new pod, until it is on screen', summarizeMs(delays)]);
  });
  await writer.stop();
  process.stdout.write(
    `\n${PODS} pods, ${RUNS} runs, on ${describeMachine()}\n\n${formatTable(
      rows,
    )}\n\n`,
  );
}, 1_200_000);
