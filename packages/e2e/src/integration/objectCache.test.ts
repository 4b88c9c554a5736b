import type { ServerResponse } from 'node:http';
import { eventually, hostKubectl } from '../harness';
import { Kinds, ObjectCache } from '../support/backendInternals';
import { newNamespaceName } from '../support/extraHosts';
import { HostProxy } from '../support/HostProxy';

const namespace = newNamespaceName();
let proxy: HostProxy;
let stop: AbortController;
let label = 0;

const kubectl = (...args: string[]) =>
  hostKubectl([`--namespace=${namespace}`, ...args]);
const add = (name: string) =>
  hostKubectl(['create', '--filename=-'], {
    input: {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: {
        name: `${name}-${label}`,
        namespace,
        labels: { test: `${label}` },
      },
    },
  });
const remove = (name: string) =>
  kubectl('delete', 'configmap', `${name}-${label}`);
const isWatch = (url: URL) => url.searchParams.has('watch');
const lists = () => proxy.requests.filter(line => !line.includes('watch=true'));

function startCache(
  options: { watchSeconds?: number; maxObjects?: number } = {},
) {
  const removed: string[] = [];
  const cache = new ObjectCache({
    client: proxy.client(),
    type: Kinds.ConfigMap,
    namespace,
    labelSelector: `test=${label}`,
    onChange: (before, after) =>
      before && !after && removed.push(before.metadata.name[0]),
    ...options,
  });
  const running = cache.run(stop.signal);
  const expectNames = (...names: string[]) =>
    eventually(() => {
      expect(cache.error).toBeUndefined();
      expect(
        cache
          .list()
          .map(({ metadata }) => metadata.name[0])
          .sort(),
      ).toEqual(names);
    });
  return { cache, removed, running, expectNames };
}

function refuse(response: ServerResponse, code: number, headers = {}) {
  response
    .writeHead(code, headers)
    .end(JSON.stringify({ message: `injected ${code}` }));
  return true;
}

beforeAll(async () => {
  proxy = await HostProxy.start();
  await hostKubectl(['create', 'namespace', namespace]);
});
beforeEach(async () => {
  label++;
  stop = new AbortController();
  proxy.fault = undefined;
  proxy.requests = [];
  await add('a');
});
afterEach(() => stop.abort());
afterAll(() => proxy.close());

it('resumes after it was throttled without a new list, and learns what happened meanwhile', async () => {
  const { cache, removed, expectNames } = startCache({ watchSeconds: 12 });
  await expectNames('a');

  proxy.fault = (_url, response) => refuse(response, 429);
  await eventually(() => expect(cache.error?.message).toBe('injected 429'));
  await Promise.all([add('b'), remove('a')]);
  expect(cache.list()).toHaveLength(1);
  proxy.fault = undefined;

  await expectNames('b');
  expect(removed).toEqual(['a']);
  expect(lists()).toHaveLength(1);
});

it('follows a server that comes back with an earlier revision', async () => {
  const bookmark = {
    type: 'BOOKMARK',
    object: { metadata: { resourceVersion: '999999999999' } },
  };
  proxy.fault = (url, response) => {
    if (isWatch(url)) {
      proxy.fault = undefined;
      response.write(`${JSON.stringify(bookmark)}\n`, () =>
        setTimeout(() => response.destroy(), 200),
      );
    }
    return isWatch(url);
  };
  const { expectNames } = startCache();
  await expectNames('a');
  await add('b');
  await expectNames('a', 'b');
});

it('waits out a short Retry-After within one request, a few times', async () => {
  let refusals = 2;
  proxy.fault = (_url, response) =>
    refusals-- > 0 && refuse(response, 429, { 'Retry-After': '1' });
  const read = () =>
    proxy.client().get(Kinds.ConfigMap, { name: `a-${label}`, namespace });
  expect(await read()).toMatchObject({ metadata: { name: `a-${label}` } });

  refusals = Infinity;
  await expect(read()).rejects.toThrow('injected 429');
});

it('lists again when the watch has expired, and reports what was deleted meanwhile', async () => {
  const { removed, expectNames } = startCache();
  await expectNames('a');

  proxy.fault = (url, response) => {
    const expired = JSON.stringify({ type: 'ERROR', object: { code: 410 } });
    return isWatch(url) && Boolean(response.end(`${expired}\n`));
  };
  proxy.resetConnections();
  await Promise.all([add('b'), remove('a')]);

  await expectNames('b');
  expect(removed).toEqual(['a']);
});

it('gives up on a watch that has gone silent', async () => {
  let silenced = 0;
  proxy.fault = (url, response) => {
    if (!isWatch(url) || silenced > 0) {
      return false;
    }
    silenced++;
    response.flushHeaders();
    return true;
  };
  const { expectNames } = startCache({ watchSeconds: 1 });
  await expectNames('a');
  await add('b');
  await expectNames('a', 'b');
});

it('stops while it waits out a Retry-After', async () => {
  proxy.fault = (_url, response) =>
    refuse(response, 429, { 'Retry-After': '60' });
  const { cache, running } = startCache();
  await expect(cache.current()).rejects.toThrow('injected 429');
  await add('b');
  stop.abort();
  await running;
  expect(proxy.requests).toHaveLength(1);
});

it('holds no more than its bound', async () => {
  await add('b');
  const { cache } = startCache({ maxObjects: 1 });
  await expect(cache.current()).rejects.toThrow('more than 1 configmaps');
  expect(cache.list()).toEqual([]);
});
