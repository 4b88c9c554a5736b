import { setTimeout as sleep } from 'node:timers/promises';
import { admin, eventually, waitForPhase } from '../harness';
import { expectFleetPage, LONG, ON_SECOND, ParkedFleet } from './ParkedFleet';
import { mib, printTable, ratio, summarize, timed } from './report';

const SIZES = [100, 550, 1_000];
const TRIES = 200;
const IDLE_MS = 5 * 60_000;

let fleet: ParkedFleet;

async function fleetPageTimes(): Promise<number[]> {
  const { size } = fleet;
  const times: number[] = [];
  for (let run = 0; run < 2 * TRIES; run++) {
    times.push(await timed(() => expectFleetPage(size)));
  }
  // The first half warms the compiler, which would otherwise flatter the later sizes.
  return times.slice(TRIES);
}

beforeAll(async () => {
  fleet = await ParkedFleet.start();
});

afterAll(() => fleet?.proxy.close());

it('a growing fleet', async () => {
  const { backend } = fleet;
  await fleetPageTimes();
  const empty = await backend.memory();
  const rows = [
    ['Clusters', 'Live heap', 'Each', 'Resident', 'Each', 'Page', 'Ratio'],
    ['0', mib(empty.live), '', mib(empty.resident), '', '', ''],
  ];
  let first: number[] | undefined;
  for (const count of SIZES) {
    await fleet.growTo(count);
    await expectFleetPage(count);
    const times = await fleetPageTimes();
    first ??= times;
    const { live, resident } = await backend.memory();
    rows.push([
      String(count),
      mib(live),
      mib((live - empty.live) / count, 3),
      mib(resident),
      mib((resident - empty.resident) / count, 3),
      summarize(times, 'ms'),
      ratio(times, first),
    ]);
  }
  printTable(`The fleet page is the median (p95) of ${TRIES} tries`, rows);
}, 3_600_000);

it('an idle fleet', async () => {
  const { backend, proxy, size } = fleet;
  await admin.createCluster({ ...ON_SECOND, name: 'running' });
  await waitForPhase('running', 'Ready');
  // Each reports once that its patience has run out.
  await eventually(
    async () =>
      expect((await admin.getFleet()).phases).toEqual({
        Ready: 1,
        Failed: size,
      }),
    LONG,
  );
  proxy.requests = [];
  const before = await backend.processorTime();
  await sleep(IDLE_MS);
  const seconds = (await backend.processorTime()) - before;
  const requests = proxy.requests.filter(line => !line.includes('/leases/'));
  const writes = requests.filter(line => !line.startsWith('GET '));
  await backend.close();
  printTable(`${size + 1} idle clusters for 5 minutes, the Lease aside`, [
    ['Writes', 'Reads', "Backstage's processor time"],
    [
      [writes.length, ...writes.slice(0, 3)].join(' '),
      String(requests.length - writes.length),
      `${seconds.toFixed(0)} s`,
    ],
  ]);
}, 3_600_000);
