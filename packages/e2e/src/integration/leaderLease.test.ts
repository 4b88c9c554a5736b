import { once } from 'node:events';
import { eventually, hostKubectl } from '../harness';
import { LeaderLease } from '../support/backendInternals';
import { newNamespaceName } from '../support/extraHosts';
import { HostProxy } from '../support/HostProxy';

const namespace = newNamespaceName();
const cleanUps: Array<() => Promise<void>> = [];

async function compete(
  lease: string,
  identity: string,
  history: string[],
  durationSeconds: number,
) {
  const proxy = await HostProxy.start();
  const stop = new AbortController();
  const running = new LeaderLease({
    client: proxy.client(),
    lease: { name: lease, namespace },
    identity,
    durationSeconds,
    onAttempt: () => {},
    lead: async signal => {
      history.push(`${identity} starts`);
      await once(signal, 'abort');
      history.push(`${identity} stops`);
    },
  }).run(stop.signal);
  const end = async () => {
    stop.abort();
    await running;
    proxy.close();
  };
  cleanUps.push(end);
  return { proxy, end };
}

const holderOf = (lease: string) =>
  hostKubectl([
    'get',
    'lease',
    lease,
    `--namespace=${namespace}`,
    '--output=jsonpath={.spec.holderIdentity}',
  ]);

beforeAll(() => hostKubectl(['create', 'namespace', namespace]));
afterAll(async () => {
  await Promise.all(cleanUps.map(end => end()));
});

it('lets one of several lead, and frees the Lease when that one stops', async () => {
  const history: string[] = [];
  const names = ['a', 'b', 'c'];
  const all = await Promise.all(
    names.map(name => compete('shared', name, history, 15)),
  );
  await eventually(() =>
    all.forEach(({ proxy }) =>
      expect(proxy.requests.length).toBeGreaterThan(2),
    ),
  );
  const leader = await holderOf('shared');
  expect(history).toEqual([`${leader} starts`]);

  await all[names.indexOf(leader)].end();
  expect(await holderOf('shared')).not.toBe(leader);
  await eventually(async () =>
    expect(history).toEqual([
      `${leader} starts`,
      `${leader} stops`,
      `${await holderOf('shared')} starts`,
    ]),
  );
});

it('stops a leader that is cut off before another starts', async () => {
  const history: string[] = [];
  const first = await compete('cut-off', 'a', history, 6);
  await eventually(() => expect(history).toEqual(['a starts']));
  await compete('cut-off', 'b', history, 6);

  // Its requests now hang.
  first.proxy.fault = () => true;

  await eventually(() =>
    expect(history).toEqual(['a starts', 'a stops', 'b starts']),
  );
  expect(await holderOf('cut-off')).toBe('b');
});
