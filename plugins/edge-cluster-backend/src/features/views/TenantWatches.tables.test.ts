import type { ServerResponse } from 'node:http';
import { accessTo, admittedTo } from '../../__testUtils__/fakeAccess';
import { loopbackTenants, until } from '../../__testUtils__/LoopbackTenant';
import { CREATED, tableOf } from '../../__testUtils__/tables';
import { POD_TABLE } from './tables';
import { sleep } from '../../util/timing';
import { Kinds } from '../../kube/objects';
import type { TenantSession } from '../../api/TenantAccess';
import { TenantWatches, WATCH_LIMITS } from './TenantWatches';

jest.setTimeout(30_000);
const tenantThat = loopbackTenants();

let shutdown: AbortController;
beforeEach(() => {
  shutdown = new AbortController();
});
afterEach(() => shutdown.abort());

const pod = (path: string) => {
  const [namespace, name] = path.split('/');
  return { metadata: { name, namespace, creationTimestamp: CREATED } };
};
const event = (type: string, path: string, status = 'Running') =>
  `${JSON.stringify({
    type,
    object: {
      metadata: { resourceVersion: '6' },
      columnDefinitions: null,
      rows: [{ cells: [status], object: pod(path) }],
    },
  })}\n`;

async function listing(limits = {}) {
  const streams: ServerResponse[] = [];
  const lists: string[] = [];
  const metadata: ServerResponse[] = [];
  const { client, requests } = await tenantThat((url, response) => {
    if (response.req.headers.accept?.includes('PartialObjectMetadata')) {
      // Left unanswered, so that it sends no signal.
      return void metadata.push(response);
    }
    if (url.searchParams.has('watch')) {
      streams.push(response);
      return response.flushHeaders();
    }
    const only = /namespaces\/(\w+)/.exec(url.pathname)?.[1] ?? '';
    lists.push(only);
    const paths = ['a/1', 'a/2', 'b/1', 'b/2', 'c/1'];
    return {
      metadata: { resourceVersion: '5' },
      ...tableOf(
        { Status: 'Running' },
        ...paths.filter(path => path.startsWith(only)).map(pod),
      ),
    };
  });
  const told: string[] = [];
  const watches = new TenantWatches(
    accessTo(client),
    { tell: name => told.push(name) },
    shutdown.signal,
    { ...WATCH_LIMITS, ...limits },
  );
  const read = async (
    namespace?: string,
    cluster = 'store',
    source = POD_TABLE,
  ) =>
    (
      await watches.read(
        { ...admittedTo(cluster), client, streams: client } as TenantSession,
        source,
        namespace,
      )
    ).map(row => `${row.namespace}/${row.name} ${row.status}`);
  return { watches, metadata, read, streams, lists, requests, told };
}

it('serves many readers, every namespace and every change from one list', async () => {
  const { read, streams, lists, told } = await listing();
  const answers = await Promise.all(Array.from({ length: 50 }, () => read()));
  expect(answers.map(rows => rows.length)).toEqual(Array(50).fill(5));

  await until(() => streams.length === 1);
  streams[0].write(
    event('MODIFIED', 'a/1', 'Error') +
      event('DELETED', 'a/2') +
      event('BOOKMARK', 'a/') +
      event('ADDED', 'a/3'),
  );
  await until(() => told.length === 3);
  expect(await read('a')).toEqual(['a/1 Error', 'a/3 Running']);
  expect(lists).toEqual(['']);
});

it('goes on from the last event when a watch has run its time', async () => {
  const { read, streams, lists, requests } = await listing();
  await read();
  await sleep(1_200);
  streams[0].end(event('DELETED', 'c/1'));
  await until(() => streams.length === 2);
  expect(await read()).toHaveLength(4);
  expect(lists).toEqual(['']);
  expect(
    requests.map(({ searchParams }) => searchParams.get('resourceVersion')),
  ).toEqual([null, '5', '6']);
});

it.each<[string, (stream: ServerResponse) => void]>([
  ['expires', to => to.write('{"type":"ERROR","object":{"code":410}}\n')],
  ['is reset', to => to.destroy()],
  ['ends at once', to => to.end()],
  ['sends a bad row', to => to.write(event('ADDED', 'no-name'))],
])('signals and lists again after a watch that %s', async (_what, spoil) => {
  const { read, streams, lists, told } = await listing();
  await read();
  await until(() => streams.length === 1);
  spoil(streams[0]);
  await until(() => told.length === 1);
  expect(await read()).toHaveLength(5);
  expect(lists).toEqual(['', '']);
});

it('lists again after a watch that outlasts its time', async () => {
  const { read, streams, lists, told } = await listing({ watchSeconds: 1 });
  await read();
  await until(() => told.length === 1);
  await until(() => streams[0].closed);
  await read();
  expect(lists).toEqual(['', '']);
});

it('keeps the whole list in place of those of namespaces', async () => {
  const { read, streams, lists } = await listing({ tablesPerCluster: 1 });
  await read('a');
  await until(() => streams.length === 1);
  await read();
  await until(() => streams[0].closed);
  await read();
  await read('a');
  expect(lists).toEqual(['a', '']);
});

it.each([{ tablesPerCluster: 2 }, { tables: 2 }])(
  'with %j, drops the namespace that was read least recently',
  async limits => {
    const { read, lists } = await listing(limits);
    for (const namespace of 'abacab') {
      await read(namespace);
    }
    expect(lists).toEqual([...'abcb']);
  },
);

it("drops neither a whole list, nor another cluster's for one that is full", async () => {
  const { read, lists } = await listing({ tablesPerCluster: 1 });
  const other = { ...POD_TABLE };
  for (let round = 0; round < 2; round++) {
    await read('c', 'second');
    await read();
    await read('a', 'store', other);
  }
  expect(lists).toEqual(['c', '', 'a', 'a']);
});

it('shares a list that it has no room to keep', async () => {
  const { read, lists } = await listing({ tables: 0 });
  await Promise.all([read(), read(), read()]);
  await read();
  expect(lists).toEqual(['', '']);
});

it('keeps lists of one type apart', async () => {
  const { read, lists } = await listing();
  const other = { ...POD_TABLE };
  await read('a', 'store', other);
  await read();
  await read('a', 'store', other);
  await read('b', 'store', other);
  expect(lists).toEqual(['a', '', 'b']);
});

it('keeps no list without room, and drops one that outgrows it', async () => {
  const { read, streams, lists } = await listing({ tableBytes: 1_500 });
  await read();
  await read('a');
  await read('a');
  expect(lists).toEqual(['', 'a']);

  await until(() => streams.length === 1);
  ['3', '4', '5', '6'].forEach(name =>
    streams[0].write(event('ADDED', `a/${name}`)),
  );
  await until(() => streams[0].closed);
  expect(await read('a')).toHaveLength(2);
});

it('watches for as long as someone reads', async () => {
  const { read, streams, lists, told } = await listing({ idleMs: 1_000 });
  for (let reads = 0; reads < 15; reads++) {
    await read();
    await sleep(100);
  }
  expect(lists).toEqual(['']);
  await until(() => streams[0].closed);
  expect(told).toEqual([]);
});

it('watches a viewed list once and signals each change once, also with a pod open', async () => {
  const { watches, read, streams, requests, told } = await listing();
  await read();
  watches.signalChanges(admittedTo('store'), Kinds.Pod, 'a');
  await until(() => streams.length === 1);
  streams[0].write(event('MODIFIED', 'a/1', 'Error'));
  await until(() => told.length > 0);
  await sleep(200);
  expect(told).toEqual(['store']);
  expect(requests).toHaveLength(2);
});

it('watches metadata while a table is lost, until it is listed again', async () => {
  const { read, streams, metadata } = await listing();
  await read();
  await until(() => streams.length === 1);
  expect(metadata).toEqual([]);
  streams[0].destroy();
  await until(() => metadata.length === 1);
  await read();
  await until(() => metadata[0].closed);
});

it('watches metadata for a list that it has no room to keep', async () => {
  const { read, streams, metadata } = await listing({ tables: 0 });
  await read();
  await until(() => metadata.length === 1);
  expect(streams).toEqual([]);
});

it('keeps signalling all namespaces when a table of one is cached', async () => {
  const { watches, metadata, read, streams } = await listing();
  watches.signalChanges(admittedTo('store'), Kinds.Pod, 'a');
  await until(() => metadata.length === 1);

  await read('b');
  await until(() => streams.length === 1);

  expect(metadata[0].destroyed).toBe(false);
});
