import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stateDir } from '@edge-cluster/dev';
import { stringify } from 'yaml';
import { PARKED_PROFILE } from '../access/fixtures';
import {
  admin,
  eventually,
  guest,
  GUESTS,
  hostKubectlOn,
  restartBackend,
  waitForPhase,
  writeTempFile,
} from '../harness';
import { HostProxy } from '../support/HostProxy';
import { SECOND_HOST, startSecondHost } from '../support/secondHost';
import { InspectedBackend } from '../support/InspectedBackend';
import { mib, printTable, ratio, summarize, timed } from './report';

const SIZES = [100, 550, 1_000];
const TRIES = 200;
const IDLE_MS = 5 * 60_000;
const LONG = { timeoutMs: 30 * 60_000, intervalMs: 5_000 };

// The harness wipes that host when the file ends, which is far quicker than deleting each cluster.
const ON_SECOND = {
  owner: GUESTS,
  host: SECOND_HOST,
  distribution: 'kubernetes',
} as const;

let proxy: HostProxy;
let backend: InspectedBackend;
let size = 0;

function kubeconfigOf({ url, ca }: HostProxy): string {
  const cluster = { server: url, 'certificate-authority-data': btoa(ca) };
  const context = { cluster: 'host', user: 'admin' };
  return writeTempFile(
    'kubeconfig',
    stringify({
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'host', cluster }],
      users: [{ name: 'admin', user: {} }],
      contexts: [{ name: 'host', context }],
      'current-context': 'host',
    }),
  );
}

/** Returns once every cluster waits for a pod that no node will take, and the backend is at rest. */
async function growTo(count: number): Promise<void> {
  await Promise.all(
    Array.from({ length: 4 }, async () => {
      while (size < count) {
        const name = `store-${size++}`;
        await admin.createCluster({
          ...ON_SECOND,
          name,
          profile: 'parked',
          exposure: { type: 'ClusterIP' },
        });
      }
    }),
  );
  await eventually(async () => {
    const { items } = await admin.listClusters({ limit: 1_000 });
    expect(
      items.filter(({ status }) => /cannot be scheduled/.test(status.message))
        .length,
    ).toBe(count);
  }, LONG);
  await eventually(async () => {
    const before = await backend.processorTime();
    await sleep(5_000);
    expect((await backend.processorTime()) - before).toBeLessThan(1);
  }, LONG);
}

async function expectFleetPage(): Promise<void> {
  const [fleet, page] = await Promise.all([
    guest.getFleet(),
    guest.listClusters({ sort: 'name', limit: 25 }),
  ]);
  expect([fleet.totalClusters, page.totalItems]).toEqual([size, size]);
}

async function fleetPageTimes(): Promise<number[]> {
  const times: number[] = [];
  for (let run = 0; run < 2 * TRIES; run++) {
    times.push(await timed(expectFleetPage));
  }
  // The first half warms the compiler, which would otherwise flatter the later sizes.
  return times.slice(TRIES);
}

beforeAll(async () => {
  if (existsSync(join(stateDir(), 'sandbox-second'))) {
    throw new Error(
      'This needs a second host that it may wipe. Run ./dev second-host remove --wipe first.',
    );
  }
  proxy = await HostProxy.start(hostKubectlOn(await startSecondHost()));
  await restartBackend({
    config: {
      edgeCluster: {
        hosts: { [SECOND_HOST]: { kubeconfig: kubeconfigOf(proxy) } },
        profiles: { parked: PARKED_PROFILE },
      },
    },
  });
  backend = await InspectedBackend.open();
});

afterAll(() => proxy?.close());

it('a growing fleet', async () => {
  await fleetPageTimes();
  const empty = await backend.memory();
  const rows = [
    ['Clusters', 'Live heap', 'Each', 'Resident', 'Each', 'Page', 'Ratio'],
    ['0', mib(empty.live), '', mib(empty.resident), '', '', ''],
  ];
  let first: number[] | undefined;
  for (const count of SIZES) {
    await growTo(count);
    await expectFleetPage();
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
