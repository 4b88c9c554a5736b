import type { ServerResponse } from 'node:http';
import { eventually, hostKubectl } from '../harness';
import { Kinds, ObjectCache } from '../support/backendInternals';
import { deleteNamespace, newNamespaceName } from '../support/extraHosts';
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
afterAll(async () => {
  proxy.close();
  await deleteNamespace(namespace);
});

it('resumes after a reset without a new list, and learns what happened meanwhile', async () => {
  const { cache, removed, expectNames } = startCache();
  await expectNames('a');

  proxy.fault = (_url, response) => refuse(response, 500);
  proxy.resetConnections();
  await eventually(() => expect(cache.error?.message).toBe('injected 500'));
  await Promise.all([add('b'), remove('a')]);
  expect(cache.list()).toHaveLength(1);
  proxy.fault = undefined;

  await expectNames('b');
  expect(removed).toEqual(['a']);
  expect(lists()).toHaveLength(1);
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
