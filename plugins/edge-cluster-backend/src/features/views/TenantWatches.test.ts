import type { ServerResponse } from 'node:http';
import { accessTo, admittedTo } from '../../__testUtils__/fakeAccess';
import { loopbackTenants, until } from '../../__testUtils__/LoopbackTenant';
import type { HostListener } from '../../hosts/Host';
import { Kinds } from '../../kube/objects';
import { sleep } from '../../util/timing';
import { TenantWatches, WATCH_LIMITS } from './TenantWatches';

jest.setTimeout(30_000);
const tenantThat = loopbackTenants();
const STORE = admittedTo('store');

let shutdown: AbortController;
beforeEach(() => {
  shutdown = new AbortController();
});
afterEach(() => shutdown.abort());

async function watching(limits = {}) {
  const streams: ServerResponse[] = [];
  const { client, requests } = await tenantThat((url, response) => {
    if (!url.searchParams.has('watch')) {
      return { metadata: { resourceVersion: '5' } };
    }
    streams.push(response);
    return response.flushHeaders();
  });
  const told: string[] = [];
  const watches = new TenantWatches(
    accessTo(client),
    { tell: (name, part) => told.push(`${name} ${part}`) },
    shutdown.signal,
    { ...WATCH_LIMITS, ...limits },
  );
  return { watches, streams, requests, told };
}

const event = (
  type: string,
  object: object = { metadata: { resourceVersion: '6' } },
) => `${JSON.stringify({ type, object })}\n`;

it('signals once it watches and at each change, and resumes where it was', async () => {
  const { watches, streams, requests, told } = await watching();
  watches.signalChanges(STORE, Kinds.Pod);
  watches.signalChanges(STORE, Kinds.Pod);
  await until(() => told.length === 1);

  streams[0].end(
    event('MODIFIED') +
      event('BOOKMARK', { metadata: { resourceVersion: '9' } }),
  );
  await until(() => streams.length === 2);

  expect(told).toEqual(['store pods', 'store pods']);
  expect(
    requests.map(({ searchParams }) => searchParams.get('resourceVersion')),
  ).toEqual([null, '5', '9']);
  expect(streams[0].req.headers.accept).toContain('as=PartialObjectMetadata;');
});

it.each([event('ERROR', { code: 410 }), 'nonsense\n'])(
  'starts afresh after %j, and signals once it is back',
  async line => {
    const { watches, streams, requests, told } = await watching();
    watches.signalChanges(STORE, Kinds.Pod);
    await until(() => told.length === 1);
    streams[0].write(line);
    await until(() => told.length === 2);
    expect(
      requests.map(({ searchParams }) => searchParams.get('resourceVersion')),
    ).toEqual([null, '5', null, '5']);
  },
);

it('watches only so many types, each for as long as it is read', async () => {
  const { watches, streams, told } = await watching({
    metadataWatches: 2,
    idleMs: 1_000,
  });
  for (let reads = 0; reads < 15; reads++) {
    for (const type of [Kinds.Service, Kinds.EndpointSlice, Kinds.Node]) {
      watches.signalChanges(STORE, type);
    }
    await sleep(100);
  }
  expect(
    streams.map(({ req, closed }) => [req.url?.split('?')[0], closed]).sort(),
  ).toEqual([
    ['/api/v1/services', false],
    ['/apis/discovery.k8s.io/v1/endpointslices', false],
  ]);

  await until(() => streams.every(({ closed }) => closed));
  watches.signalChanges(STORE, Kinds.Node);
  await until(() => told.includes('store nodes'));
});

it('stops watching a cluster that is gone', async () => {
  const { watches, streams, told } = await watching();
  let listener!: HostListener;
  watches.follow({
    subscribe: given => {
      listener = given;
      return () => {};
    },
  });
  watches.signalChanges(STORE, Kinds.Pod);
  await until(() => told.length === 1);
  listener.onClusterChange(STORE.object, undefined);
  await until(() => streams[0].closed);
  await sleep(500);
  expect(streams).toHaveLength(1);
});
