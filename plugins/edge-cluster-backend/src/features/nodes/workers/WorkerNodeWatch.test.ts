import type { ServerResponse } from 'node:http';
import {
  loopbackTenants,
  sendEndlessly,
  until,
} from '../../../__testUtils__/LoopbackTenant';
import { ClusterRuntime } from '../../../engine/ClusterRuntime';
import { WorkerNodeWatch } from './WorkerNodeWatch';

jest.setTimeout(60_000);
const tenantThat = loopbackTenants();
const wake = jest.fn();
let runtime: ClusterRuntime;

beforeEach(() => {
  wake.mockReset();
  runtime = new ClusterRuntime(wake);
});
afterEach(() => runtime.close());

const textsOf = (count: number, text: string) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`${n}${text}`, text]),
  );

function node(version: number, { name = 'worker-0', labels = {} } = {}) {
  return {
    metadata: {
      name,
      uid: name,
      resourceVersion: `${version}`,
      creationTimestamp: '2027-01-31T18:00:00Z',
      labels,
    },
    status: {
      conditions: [{ type: 'Ready', status: 'False', message: `${version}` }],
    },
  };
}
const event = (object: unknown) =>
  `${JSON.stringify({ type: 'MODIFIED', object })}\n`;

async function tenantWith(items: unknown[]) {
  const watches: ServerResponse[] = [];
  const { client } = await tenantThat(({ searchParams }, response) => {
    if (!searchParams.has('watch')) {
      return { items, metadata: { resourceVersion: '1' } };
    }
    watches.push(response);
    return response.flushHeaders();
  });
  return { client, watches };
}

describe('the watch of worker Nodes', () => {
  it('outlasts the reconcile that started it', async () => {
    const { client, watches } = await tenantWith([node(1)]);
    const reconcile = new AbortController();
    await runtime
      .state(WorkerNodeWatch)
      .list(client.withSignal(reconcile.signal));
    reconcile.abort();
    watches[0].write(event(node(2)));
    await until(() => wake.mock.calls.length > 0);
    expect(await runtime.state(WorkerNodeWatch).list(client)).toMatchObject([
      node(2),
    ]);
    expect(watches).toHaveLength(1);
  });

  it('keeps little of what may reach the status', async () => {
    const long = 'a'.repeat(10_000);
    const status = {
      allocatable: textsOf(100, long),
      conditions: [{ type: 'Ready', status: 'False', message: long }],
    };
    const { client } = await tenantWith([{ ...node(1), status }]);
    expect(
      JSON.stringify(await runtime.state(WorkerNodeWatch).list(client)).length,
    ).toBeLessThan(15_000);
  });

  it.each([null, {}, { ...node(1), status: { conditions: 1 } }])(
    'refuses %j',
    async item => {
      const { client } = await tenantWith([item]);
      await expect(runtime.state(WorkerNodeWatch).list(client)).rejects.toThrow(
        'its worker Node is malformed',
      );
    },
  );

  const labels = textsOf(256, 'a'.repeat(300));
  it.each<[string, (index: number) => string]>([
    ['a line without end', () => 'a'.repeat(65_536)],
    [
      'a line that is small only as text',
      () => event({ ...node(2), more: Array(300_000).fill({}) }),
    ],
    ['nonsense', () => event({ metadata: { resourceVersion: {} } })],
    [
      'ever more heavy Nodes',
      index => event(node(2, { name: `worker-${index}`, labels })),
    ],
  ])('is dropped for %s', async (_what, chunk) => {
    const { client, watches } = await tenantWith([node(1)]);
    await runtime.state(WorkerNodeWatch).list(client);
    sendEndlessly(watches[0], chunk);
    await until(() => watches[0].destroyed);
    expect(wake).toHaveBeenCalled();
  });

  it('wakes the reconciler far less often than a flood asks, and misses no last change', async () => {
    const { client, watches } = await tenantWith([node(1)]);
    await runtime.state(WorkerNodeWatch).list(client);
    const seen: unknown[] = [];
    wake.mockImplementation(async () => {
      const [{ metadata }] = await runtime.state(WorkerNodeWatch).list(client);
      seen.push(metadata.resourceVersion);
    });
    watches[0].write(
      Array.from({ length: 2_000 }, (_, n) => event(node(n + 1))).join(''),
    );
    await until(() => seen.includes('2000'));
    expect(seen.length).toBeLessThan(100);
  });
});
