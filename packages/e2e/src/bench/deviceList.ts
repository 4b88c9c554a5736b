import { DatabaseSync } from 'node:sqlite';
import type { FleetNodeQuery } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { admin, guest } from '../harness';
import { expectFleetPage } from './ParkedFleet';
import { printTable, ratio, summarize, timed } from './report';

const TRIES = 200;
const QUERIES: Record<string, FleetNodeQuery> = {
  Devices: {},
  'Devices, by name': { sort: 'name' },
  'Devices, with filters': {
    ready: false,
    lag: 'none',
    labelSelector: 'role=till',
    q: 'till',
  },
};

/** One machine cannot run hundreds of API servers, so every cluster gets a copy of the controller's record of one that runs. */
export async function copyNodes(
  databaseFile: string,
  fromId: string,
): Promise<void> {
  const { items } = await admin.listClusters({ limit: 1_000 });
  const database = new DatabaseSync(databaseFile, { timeout: 5_000 });
  const copy = database.prepare(
    `INSERT OR IGNORE INTO last_known_nodes (cluster_id, uid, revision, state)
     SELECT ?, uid, revision, state FROM last_known_nodes WHERE cluster_id = ?`,
  );
  items.forEach(({ id }) => copy.run(id, fromId));
  database.close();
}

/** Times the fleet page and each query in turn. Gives a function that prints the result. */
export async function compareDeviceList(
  clusters: number,
  nodes: number,
): Promise<() => void> {
  const pages = [
    { title: 'The fleet page', load: () => expectFleetPage(clusters) },
    ...Object.entries(QUERIES).map(([title, query]) => ({
      title,
      async load(): Promise<void> {
        const page = await guest.listFleetNodes({ ...query, limit: 25 });
        expect([page.items.length, page.totalItems]).toEqual([25, nodes]);
      },
    })),
  ].map(page => ({ ...page, times: [] as number[] }));
  // The first half warms the compiler.
  for (let run = -TRIES; run < TRIES; run++) {
    for (const { load, times } of pages) {
      const ms = await timed(load);
      times.push(...(run < 0 ? [] : [ms]));
    }
  }
  return () =>
    printTable(
      `${clusters} clusters and ${nodes} nodes, the median (p95) of ${TRIES} tries`,
      [
        ['Page', 'Time', 'Ratio'],
        ...pages.map(({ title, times }) => [
          title,
          summarize(times, 'ms'),
          ratio(times, pages[0].times),
        ]),
      ],
    );
}
