import type { ServerResponse } from 'node:http';
import { loopbackTenants, until } from '../../../__testUtils__/LoopbackTenant';
import { WORKER_NODE_LABEL } from '../../../model/names';
import { NodeWatch } from './NodeWatch';
import { toSeenNode } from './seenNode';

jest.setTimeout(30_000);
const tenantThat = loopbackTenants();

const node = (name: string, labels: object = {}) => ({
  metadata: {
    name,
    uid: name,
    resourceVersion: '2',
    creationTimestamp: '2027-01-04T09:00:00Z',
    labels,
  },
});

describe('NodeWatch', () => {
  let stop: AbortController;
  beforeEach(() => void (stop = new AbortController()));
  afterEach(() => stop.abort());

  async function watching(items: unknown[]) {
    let stream: ServerResponse;
    const tenant = await tenantThat((url, response) => {
      if (!url.searchParams.has('watch')) {
        return { metadata: { resourceVersion: '1' }, items };
      }
      stream = response;
      return response.flushHeaders();
    });
    const watch = new NodeWatch({
      connect: async () => tenant.client,
      isShared: false,
      onChange() {},
      maxNodes: 2,
    });
    void watch.run(stop.signal);
    return {
      watch,
      requests: tenant.requests,
      names: () => watch.sighting?.nodes.map(({ name }) => name),
      send: (type: string, object: object) =>
        stream.write(`${JSON.stringify({ type, object })}\n`),
    };
  }

  it('keeps the first of too many nodes, says so, and is whole again once they fit', async () => {
    const items = [node('a'), node('b'), node('c')];
    const { watch, requests, names, send } = await watching(items);
    await until(names);
    expect([names(), watch.sighting?.truncated]).toEqual([['a', 'b'], true]);

    send('DELETED', items.shift() as object);
    await until(() => requests.length === 4);
    expect([names(), watch.sighting?.truncated]).toEqual([['b', 'c'], false]);

    send('ADDED', node('d'));
    await until(() => watch.sighting?.truncated);
    expect(names()).toEqual(['b', 'c']);
  });

  it('shows nothing of a tenant whose answer is malformed', async () => {
    const { watch } = await watching([node('a'), { metadata: 7 }]);
    await until(() => watch.failingSince);
    expect(watch.sighting).toBeUndefined();
  });
});

describe('toSeenNode', () => {
  it.each([
    [20, 32],
    [300, 6],
  ])(
    'keeps the short labels before those with keys of %i characters',
    (length, kept) => {
      const many = Array.from({ length: 100 }, (_, index) => [
        String(index).padStart(length, 'a'),
        'x'.repeat(length / 4),
      ]);
      const seen = toSeenNode(
        node('till', { ...Object.fromEntries(many), zone: 'north' }),
        false,
      );
      expect(seen).toMatchObject({
        labels: { zone: 'north' },
        labelsTruncated: true,
      });
      expect(Object.keys(seen.labels)).toHaveLength(kept);
    },
  );

  it("takes a device for one even if it has a worker's label, or the shared node's name", () => {
    const label = { [WORKER_NODE_LABEL]: 'true' };
    const types = [
      toSeenNode(node('till', label), false),
      toSeenNode(node('shared'), false),
      toSeenNode(node('worker-0', label), false),
      toSeenNode(node('shared'), true),
    ].map(({ type }) => type);
    expect(types).toEqual(['device', 'device', 'worker', 'shared']);
  });
});
