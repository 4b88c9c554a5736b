import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import {
  Answer,
  loopbackTenants,
  sendEndlessly,
  until,
} from '../__testUtils__/LoopbackTenant';
import { MIB } from '../util/units';
import { Kinds } from './objects';
import { TENANT_LIMITS } from './TenantBudget';

jest.setTimeout(60_000);
const tenantThat = loopbackTenants();
const WEB = { name: 'web' };

describe("a tenant's answer", () => {
  it.each<[string, Answer, string]>([
    [
      'never ends',
      (_url, response) => sendEndlessly(response, () => ' '.repeat(65_536)),
      'its answer is larger than 8 MiB',
    ],
    [
      'is small only as text',
      () => `{"a":[${'{},'.repeat(300_000)}{}]}`,
      'more than 500000 JSON values',
    ],
    [
      'is deeply nested',
      () => `{"a":${'['.repeat(300)}${']'.repeat(300)}}`,
      'nests more than 256 deep',
    ],
    ['is no JSON', () => '<html>', 'did not answer with a JSON object'],
    ['is an array', () => [], 'did not answer with a JSON object'],
    ['has no metadata', () => ({}), 'its answer is malformed'],
    [
      'has odd labels',
      () => ({ metadata: { labels: { a: {} } } }),
      'its answer is malformed',
    ],
    [
      'is no HTTP',
      (_url, { socket }) => void socket?.end('nonsense\r\n\r\n'),
      'Parse Error',
    ],
    [
      'breaks off',
      (_url, response) => void response.write('{', () => response.destroy()),
      'aborted',
    ],
    [
      'sends us elsewhere',
      (_url, response) =>
        void response.writeHead(302, { Location: '/other' }).end(),
      'HTTP 302',
    ],
    [
      'is a refusal that never ends',
      (_url, response) =>
        sendEndlessly(response.writeHead(500), () => ' '.repeat(65_536)),
      'HTTP 500',
    ],
  ])('gives one clear error if it %s', async (_what, answer, message) => {
    const { client, requests } = await tenantThat(answer);
    await expect(client.get(Kinds.Node, WEB)).rejects.toThrow(message);
    expect(requests).toHaveLength(1);
  });

  it.each<[string, Answer]>([
    ['never starts', () => undefined],
    ['stops halfway', (_url, response) => void response.write('{')],
  ])('is given up if it %s', async (_what, answer) => {
    const { client } = await tenantThat(answer);
    await expect(client.json({ path: '/', timeoutMs: 200 })).rejects.toThrow(
      'no answer within 0.2 s',
    );
  });

  it('is clipped if it is a refusal', async () => {
    const { client } = await tenantThat((_url, response) => {
      response.statusCode = 403;
      return { message: 'a'.repeat(MIB) };
    });
    await expect(client.get(Kinds.Node, WEB)).rejects.toMatchObject({
      httpCode: 403,
      message: `${'a'.repeat(599)}…`,
    });
  });

  it.each([
    [{ kind: 'pods', causes: [{ reason: 'NamespaceTerminating' }] }, true],
    [{ causes: 'malformed' }, false],
  ])(
    "keeps a refusal's reason, and its details %j if they are well-formed",
    async (details, isKept) => {
      const { client } = await tenantThat((_url, response) => {
        response.statusCode = 403;
        return { message: 'no', reason: 'Forbidden', details };
      });
      await expect(client.get(Kinds.Node, WEB)).rejects.toMatchObject({
        message: 'no',
        reason: 'Forbidden',
        details: isKept ? details : undefined,
      });
    },
  );

  it('loses its connection if more follows it, and keeps it otherwise', async () => {
    const sockets = new Set<ServerResponse['socket']>();
    const { client } = await tenantThat((_url, { socket }) => {
      sockets.add(socket);
      return 'ok';
    });
    for (let count = 0; count < 3; count++) {
      expect(await client.text({ path: '/' })).toBe('ok');
    }
    expect(sockets.size).toBe(1);
    const [socket] = sockets;
    const chatter = setInterval(() => socket?.write('more'), 5);
    await once(socket!, 'close').catch(() => {});
    clearInterval(chatter);
  });

  it('is read at once if it is small, while large ones wait their turn', async () => {
    const { client } = await tenantThat(({ pathname }) =>
      pathname === '/large' ? 'a'.repeat(MIB) : 'ok',
    );
    const lane = client.budget!.lanes.largeAnswers;
    const ends = [
      await lane.take(client.signal),
      await lane.take(client.signal),
    ];
    await expect(
      client.text({ path: '/large', timeoutMs: 500 }),
    ).rejects.toThrow('no answer within');
    expect(await client.text({ path: '/small' })).toBe('ok');
    ends[0]();
    expect(await client.text({ path: '/large' })).toHaveLength(MIB);
  });
});

describe("a tenant's list", () => {
  const more = { continue: 'more' };
  const item = (text = '') => ({ metadata: WEB, text });

  it.each<[string, object, string]>([
    ['has no items', {}, 'its list of nodes is malformed'],
    [
      'has a bad item',
      { items: [item(), 1] },
      'its list of nodes is malformed',
    ],
    [
      'has an odd token',
      { items: [], metadata: { continue: {} } },
      'is malformed',
    ],
    [
      'has endless empty pages',
      { items: [], metadata: more },
      'more than 1000 pages',
    ],
    [
      'has endless rows',
      { items: Array(500).fill(item()), metadata: more },
      'more than 100000 rows',
    ],
    [
      'has heavy rows',
      { items: [item('a'.repeat(4 * MIB))], metadata: more },
      'takes more than 32 MiB',
    ],
    [
      'ignores the size of a page',
      { items: [item('a'.repeat(9 * MIB))] },
      'larger than 8 MiB',
    ],
  ])('is refused if it %s', async (_what, page, message) => {
    const text = JSON.stringify(page);
    const { client } = await tenantThat(() => text);
    await expect(client.list(Kinds.Node)).rejects.toThrow(message);
  });

  it('is refused if it has endless padding', async () => {
    expect(TENANT_LIMITS.listBytes).toBe(256 * MIB);
    const limit = jest.replaceProperty(TENANT_LIMITS, 'listBytes', 2 * MIB);
    const page = { items: [], metadata: more, padding: 'a'.repeat(MIB / 8) };
    const { client } = await tenantThat(() => page);
    await expect(
      client.list(Kinds.Node).finally(() => limit.restore()),
    ).rejects.toThrow('longer than 2 MiB');
  });

  it('is read in smaller pages if its objects are large', async () => {
    const all = Array(100).fill(item('a'.repeat(100_000)));
    const { client } = await tenantThat(({ searchParams }) => {
      const start = Number(searchParams.get('continue'));
      const end = start + Number(searchParams.get('limit'));
      return {
        items: all.slice(start, end),
        metadata: end < all.length ? { continue: `${end}` } : {},
      };
    });
    expect(await client.list(Kinds.Node)).toHaveLength(100);
  });
});

it.each([0, 1])('ends a call when signal %d of two aborts', async index => {
  const { client, requests } = await tenantThat(() => undefined);
  const stops = [new AbortController(), new AbortController()];
  const call = client
    .withSignal(stops[0].signal)
    .withSignal(stops[1].signal)
    .text({ path: '/' });
  await until(() => requests.length > 0);
  stops[index].abort(new Error('stopped'));
  await expect(call).rejects.toThrow('stopped');
});

it.each(['', '..'])('deletes nothing for the name %j', async name => {
  const { client, requests } = await tenantThat(() => ({}));
  await expect(
    client.delete(Kinds.Secret, { name, namespace: 'shop' }),
  ).rejects.toThrow('name');
  expect(requests).toEqual([]);
});
