import { setTimeout as sleep } from 'node:timers/promises';
import { admin, createReadyCluster, eventually, guest } from '../harness';
import { Writer } from '../lifecycle/Writer';
import { getWith } from './https';
import { printTable } from './report';

const WINDOW_MS = 60_000;
// As a page without signals does, which is the more frequent way.
const POLL_MS = 3_000;
// Longer than the backend keeps an unread list, with the rest of a watch.
const IDLE_MS = 75_000;
const SHOWN = /resource="(nodes|leases|pods|services|endpointslices|events)"/;

interface Load {
  lists: number;
  watches: number;
  openWatches: number;
}

/** By the tenant's own metrics, so with its controllers' requests. */
async function loadOn(kubeconfig: string): Promise<Load> {
  const lines = (await getWith(kubeconfig, '/metrics')).split('\n');
  const sum = (metric: string, verb: string): number =>
    lines
      .filter(line => line.startsWith(`${metric}{`))
      .filter(line => SHOWN.test(line) && line.includes(`verb="${verb}"`))
      .reduce((total, line) => total + Number(line.split(' ').at(-1)), 0);
  return {
    lists: sum('apiserver_request_total', 'LIST'),
    watches: sum('apiserver_request_total', 'WATCH'),
    openWatches: sum('apiserver_longrunning_requests', 'WATCH'),
  };
}

async function everyPoll(
  delayMs: number,
  work: () => Promise<unknown>,
): Promise<void> {
  const endsAt = Date.now() + WINDOW_MS;
  await sleep(delayMs);
  while (Date.now() < endsAt) {
    await work();
    await sleep(POLL_MS);
  }
}

it('1 and 50 viewers', async () => {
  const { name } = await createReadyCluster({ distribution: 'kubernetes' });
  const { kubeconfig } = await admin.createKubeconfig(name, {});
  const writer = Writer.with(kubeconfig);
  await eventually(() => writer.kubectl(['get', 'serviceaccount/default']));
  let pods = 0;
  const addPod = async (): Promise<void> => {
    const metadata = { name: `pod-${pods++}` };
    const spec = { containers: [{ name: 'a', image: 'none' }] };
    expect(await writer.create('pods', { metadata, spec })).toBe(201);
  };
  const readTabs = (): Promise<unknown> =>
    Promise.all([
      guest.getCapacity(name),
      guest.listNodes(name),
      guest.listPods(name),
      guest.listServices(name),
      guest.listEvents(name),
    ]);

  const rows = [['Viewers', 'Reads', 'Lists', 'Watches ended', 'Open watches']];
  for (const viewers of [1, 50, 0]) {
    await sleep(viewers === 1 ? 0 : IDLE_MS);
    const before = await loadOn(kubeconfig);
    let reads = 0;
    await Promise.all([
      everyPoll(0, addPod),
      ...Array.from({ length: viewers }, (_, viewer) =>
        everyPoll((viewer / viewers) * POLL_MS, async () => {
          await readTabs();
          reads += 5;
        }),
      ),
    ]);
    const after = await loadOn(kubeconfig);
    rows.push(
      [
        viewers,
        reads,
        after.lists - before.lists,
        after.watches - before.watches,
        after.openWatches,
      ].map(String),
    );
  }
  await writer.stop();
  printTable("The tenant's load in one minute", rows);
}, 900_000);
