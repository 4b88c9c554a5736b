import fc from 'fast-check';
import {
  eventRowSchema,
  nodeRowSchema,
  podRowSchema,
  serviceRowSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { loopbackTenants, until } from '../../__testUtils__/LoopbackTenant';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { WatchedTable } from './WatchedTable';
import { readTable } from '../../tenant/readTable';
import { EVENT_TABLE, NODE_TABLE, POD_TABLE, SERVICE_TABLE } from './tables';

jest.setTimeout(60_000);
const tenantThat = loopbackTenants();
const readPods = (client: KubeClient) =>
  new WatchedTable(POD_TABLE).list(client);
const readNodes = (client: KubeClient) => readTable(client, NODE_TABLE);
const readServices = (client: KubeClient) => readTable(client, SERVICE_TABLE);
const readEvents = (client: KubeClient) => readTable(client, EVENT_TABLE);

const CREATED = '2027-01-31T18:00:00Z';
const metadata = { name: 'web', namespace: 'shop', creationTimestamp: CREATED };
const table = (rows: unknown[], next?: string) => ({
  metadata: { continue: next },
  columnDefinitions: ['Status', 'Restarts', 'Roles', 'External-IP'].map(
    name => ({ name }),
  ),
  rows,
});

it('lists 10,000 pods with bulky metadata', async () => {
  const fieldsV1 = Object.fromEntries(
    Array.from({ length: 200 }, (_, n) => [`f:field-${n}`, {}]),
  );
  const { client } = await tenantThat(({ searchParams }) => {
    const start = Number(searchParams.get('continue'));
    const end = start + Number(searchParams.get('limit'));
    const rows = Array.from({ length: end - start }, (_, n) => ({
      cells: ['Running', '3 (5m ago)'],
      object: {
        metadata: {
          ...metadata,
          name: `web-${start + n}`,
          managedFields: [{ fieldsV1 }],
        },
      },
    }));
    return table(rows, end < 10_000 ? `${end}` : undefined);
  });
  const pods = await readPods(client);
  expect(new Set(pods.map(({ name }) => name)).size).toBe(10_000);
  expect(pods[0]).toMatchObject({ status: 'Running', restarts: 3 });
});

it('reads both kinds of Event', async () => {
  const later = '2027-01-31T19:00:00.000001Z';
  const event = {
    metadata,
    involvedObject: { kind: 'Pod', name: 'web-1' },
    type: 'Warning',
    reason: 'BackOff',
    message: 'Restarting',
  };
  const objects = [
    { ...event, count: 4, lastTimestamp: later, eventTime: null },
    {
      ...event,
      lastTimestamp: null,
      eventTime: CREATED,
      series: { count: 4, lastObservedTime: later },
    },
  ];
  const { client } = await tenantThat(() =>
    table(objects.map(object => ({ cells: [], object }))),
  );
  expect(await readEvents(client)).toEqual(
    Array(2).fill({
      name: 'web',
      namespace: 'shop',
      source: 'tenant',
      type: 'Warning',
      reason: 'BackOff',
      message: 'Restarting',
      object: 'Pod/web-1',
      count: 4,
      lastSeenAt: later,
    }),
  );
});

describe.each([
  ['nodes', readNodes, nodeRowSchema],
  ['pods', readPods, podRowSchema],
  ['services', readServices, serviceRowSchema],
  ['events', readEvents, eventRowSchema],
] as const)('the view of %s', (plural, read, schema) => {
  const rowWith = (value: () => unknown) => ({
    cells: [value(), value(), value(), value()],
    object: {
      metadata: { ...metadata, name: value(), namespace: value() },
      spec: {
        ports: [
          { name: value(), protocol: 'TCP', port: 1 },
          ...Array(500).fill({ protocol: 'TCP', port: 1 }),
        ],
      },
      status: { nodeInfo: { architecture: value() } },
      involvedObject: { kind: value(), name: value() },
      reason: value(),
      message: value(),
    },
  });

  it('clips every text', async () => {
    const { client } = await tenantThat(() =>
      table([rowWith(() => '9'.repeat(100_000))]),
    );
    const [row] = await read(client);
    expect(schema.safeParse(row).error).toBeUndefined();
    expect(JSON.stringify(row).length).toBeLessThan(5_000);
  });

  it('gives valid rows or one error, whatever a field holds', async () => {
    let page: unknown;
    const { client } = await tenantThat(() => page);
    await fc.assert(
      fc.asyncProperty(
        fc.nat(13),
        fc.oneof(fc.jsonValue(), fc.constant({ toString: 1 })),
        async (place, odd) => {
          let count = 0;
          const row = rowWith(() => (count++ === place ? odd : 'a'));
          page = table([place === 13 ? odd : row]);
          const outcome = await read(client).then(
            rows => schema.safeParse(rows[0]).success,
            error => error.message,
          );
          expect([true, `its list of ${plural} is malformed`]).toContain(
            outcome,
          );
        },
      ),
      { seed: 1 },
    );
  });
});

it('asks a silent tenant for two of 50 pages, and holds up nothing else', async () => {
  const silent = await tenantThat(({ pathname }) =>
    pathname.endsWith('/pods') ? undefined : { items: [] },
  );
  const other = await tenantThat(() =>
    table([{ cells: [], object: { metadata } }]),
  );
  const stop = new AbortController();
  const loads = Array.from({ length: 50 }, () =>
    readPods(silent.client.withSignal(stop.signal)).catch(
      error => error.message,
    ),
  );
  await until(() => silent.requests.length >= 2);

  expect(await readPods(other.client)).toHaveLength(1);
  expect(await silent.client.list(Kinds.Secret)).toEqual([]);
  expect(silent.requests).toHaveLength(3);

  stop.abort(new Error('too late'));
  expect(await Promise.all(loads)).toEqual(Array(50).fill('too late'));
  await expect(readNodes(silent.client)).rejects.toThrow('is malformed');
});
