import {
  eventually,
  hostKubectl,
  PLATFORM,
  SYSTEM_NAMESPACE,
} from '../harness';
import { applyCluster } from '../support/applyCluster';
import { HostProxy } from '../support/HostProxy';
import { putNode } from './support/host';
import {
  hostConnection,
  notifications,
  startPlugin,
} from './support/testBackend';

let proxy: HostProxy;
let skippedMs = 0;

/** A change must last half a minute, and room is read once a minute, so the clock runs fast meanwhile. */
async function nextNotice() {
  const about = () =>
    notifications.filter(({ payload }) => payload.topic === 'Host health');
  const before = about().length;
  return eventually(
    () => {
      skippedMs += 2_000;
      expect(about()).toHaveLength(before + 1);
      return about()[before];
    },
    { timeoutMs: 10 * 60_000 },
  );
}

beforeAll(async () => {
  const realNow = Date.now;
  jest.spyOn(Date, 'now').mockImplementation(() => realNow() + skippedMs);
  proxy = await HostProxy.start();
  await putNode('node');
  const { token } = await hostConnection();
  await startPlugin({
    host: { url: proxy.url, caData: btoa(proxy.ca), token },
  });
});
afterAll(() => proxy.close());

it('tells the admins that a host is lost, and that it is well again', async () => {
  proxy.fault = (_url, response) => Boolean(response.destroy());
  proxy.resetConnections();
  expect(await nextNotice()).toMatchObject({
    recipients: { entityRef: [PLATFORM] },
    payload: {
      title: 'The host default cannot be reached',
      severity: 'high',
      scope: 'host/default',
    },
  });

  proxy.fault = undefined;

  expect((await nextNotice()).payload).toMatchObject({
    title: 'The host default is well again',
    severity: 'normal',
  });
});

it('tells them that it is full', async () => {
  await putNode('node', { cpu: '100m' });

  expect((await nextNotice()).payload).toMatchObject({
    title: 'The host default is full',
    description: expect.stringContaining('Add a node'),
  });
});

it('tells them that many of its clusters fail, and why', async () => {
  for (const profile of ['gone', 'gone', 'gone']) {
    await applyCluster({ profile });
  }

  expect((await nextNotice()).payload).toMatchObject({
    title: 'The host default has many failing clusters',
    description: expect.stringMatching(/^3 of 3 are .*"gone" is not on offer/),
  });

  await putNode('node');
  await hostKubectl([
    'delete',
    'edgeclusters',
    '--all',
    `--namespace=${SYSTEM_NAMESPACE}`,
  ]);
  await eventually(
    async () =>
      expect((await nextNotice()).payload.title).toContain('well again'),
    { timeoutMs: 10 * 60_000 },
  );
});
