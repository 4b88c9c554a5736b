import { setTimeout as sleep } from 'node:timers/promises';
import { openCluster } from '../browser/clusterPage';
import { withPortal } from '../browser/withPortal';
import {
  admin,
  bodyOf,
  createReadyCluster,
  eventually,
  guest,
  requestBackstage,
  restartBackend,
} from '../harness';
import { Writer } from '../lifecycle/Writer';
import { getWith } from './https';
import { InspectedBackend } from '../support/InspectedBackend';
import { mib, printTable, ratio, summarize, timed } from './report';

const TRIES = 20;
// Rounds for the compiler, since the backend has just started.
const WARM_UP = 80;
// So that no call pays for collecting the garbage of the one before it.
const PAUSE_MS = 500;
const TIMEOUT_MS = 30 * 60_000;
const QUERY = { sort: '-name', q: 'pod-', limit: 50 };
const STOCK_PLUGIN = {
  edgeCluster: { kubernetesPlugin: { enabled: true } },
  kubernetes: {
    serviceLocatorMethod: { type: 'catalogRelation' },
    clusterLocatorMethods: [],
  },
};

let name: string;
let kubeconfig: string;
let writer: Writer;
let pods = 0;

async function addPod(pod: string): Promise<void> {
  const metadata = { name: pod, labels: { app: 'till', tier: 'edge' } };
  const spec = {
    schedulerName: 'nobody',
    containers: [{ name: 'a', image: 'none' }],
  };
  // A conflict means that an earlier try was stored.
  await eventually(async () =>
    expect([201, 409]).toContain(
      await writer.create('pods', { metadata, spec }),
    ),
  );
}

async function growTo(count: number): Promise<void> {
  await Promise.all(
    Array.from({ length: 16 }, async () => {
      while (pods < count) {
        await addPod(`pod-${pods++}`);
      }
    }),
  );
  // Until the tenant's controllers have caught up.
  await sleep(15_000);
}

async function expectPage(): Promise<void> {
  const { items, totalItems } = await guest.listPods(name, QUERY);
  expect([totalItems, items[0].name]).toEqual([pods, `pod-${pods - 1}`]);
}

/** Without the sorting and filtering that its caller would have to do. */
async function listThroughStockProxy(): Promise<void> {
  const answer = await requestBackstage<{ items: unknown[] }>(
    'guest',
    'GET',
    '/kubernetes/proxy/api/v1/pods',
    undefined,
    { 'Backstage-Kubernetes-Cluster': name },
  );
  expect(bodyOf(answer).items.length).toBeGreaterThanOrEqual(pods);
}

function listDirectly(): Promise<string> {
  return getWith(kubeconfig, '/api/v1/pods?limit=50');
}

/** What Backstage's sign-in and permission checks cost any route. */
function getCluster(): Promise<unknown> {
  return guest.getCluster(name);
}

function delaysOnScreen(): Promise<number[]> {
  const delays: number[] = [];
  return withPortal('light', async portal => {
    const shown = (pod: string): Promise<unknown> =>
      portal.page.waitForFunction(
        text => document.querySelector('tbody')?.textContent?.includes(text),
        pod,
      );
    await openCluster(portal, name);
    await portal.openTab('Pods');
    await shown('pod-0');
    for (let run = 0; run < TRIES; run++) {
      // Signals are spaced by a second, so changes come at every point of it.
      await sleep((run * 100) % 1_000);
      const pod = `new-${TRIES - run}-x`;
      await addPod(pod);
      delays.push(await timed(() => shown(pod)));
    }
  }).then(() => delays);
}

beforeAll(async () => {
  await restartBackend({ config: STOCK_PLUGIN });
  ({ name } = await createReadyCluster({ distribution: 'kubernetes' }));
  ({ kubeconfig } = await admin.createKubeconfig(name, {}));
  writer = Writer.with(kubeconfig);
  await eventually(() => writer.kubectl(['get', 'serviceaccount/default']));
});

afterAll(() => writer.stop());

it(
  '5,000 pods',
  async () => {
    await growTo(5_000);
    await eventually(listThroughStockProxy);
    const cold = await timed(() => expectPage());
    const calls = [listThroughStockProxy, expectPage, listDirectly, getCluster];
    const times = calls.map((): number[] => []);
    for (let run = 0; run < WARM_UP + TRIES; run++) {
      for (const [index, call] of calls.entries()) {
        await sleep(run < WARM_UP ? 0 : PAUSE_MS);
        times[index].push(await timed(call));
      }
    }
    const [stock, warm, direct, floor] = times.map(all => all.slice(WARM_UP));
    printTable(`5,000 pods: median (p95) of ${TRIES} tries`, [
      ['Measure', 'Takes', 'Faster by'],
      ["Backstage's Kubernetes proxy", summarize(stock, 'ms'), ''],
      ['Our page, warm', summarize(warm, 'ms'), ratio(stock, warm)],
      ['Our page, cold, once', `${cold.toFixed(0)} ms`, ratio(stock, [cold])],
      ['Direct limit=50', summarize(direct, 'ms'), ratio(stock, direct)],
      ['One cluster, no list', summarize(floor, 'ms'), ratio(stock, floor)],
    ]);
  },
  TIMEOUT_MS,
);

it(
  '50,000 pods',
  async () => {
    await growTo(50_000);
    const backend = await InspectedBackend.open();
    const before = await backend.memory();
    const cold = await timed(() => expectPage());
    const warm: number[] = [];
    for (let run = 0; run < TRIES; run++) {
      warm.push(await timed(expectPage));
    }
    const after = await backend.memory();
    await backend.close();
    printTable(`50,000 pods: median (p95) of ${TRIES} tries`, [
      ['Measure', 'Takes'],
      ['Our page, cold, once', `${cold.toFixed(0)} ms`],
      ['Our page, warm', summarize(warm, 'ms')],
      ['Live heap for the list', mib(after.live - before.live)],
      ['A new pod, until on screen', summarize(await delaysOnScreen(), 'ms')],
    ]);
  },
  TIMEOUT_MS,
);
