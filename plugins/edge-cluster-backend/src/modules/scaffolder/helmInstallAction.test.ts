import type { JsonObject } from '@backstage/types';
import { ActionHarness, nextPoll } from './__testUtils__/ActionHarness';
import { refuse } from './__testUtils__/MemoryApi';

describe('edgeCluster:helmInstall', () => {
  const chart = { repository: 'platform', chart: 'web', version: '1.0.0' };
  let harness: ActionHarness;
  let send: jest.SpiedFunction<ActionHarness['api']['installRelease']>;
  beforeEach(async () => {
    harness = new ActionHarness();
    await harness.api.createCluster({ name: 'a', owner: 'platform' });
    harness.settle();
    send = jest.spyOn(harness.api, 'installRelease');
  });
  const install = (input: JsonObject = {}, overrides = {}) =>
    harness.run(
      'edgeCluster:helmInstall',
      { name: 'a', release: 'shop', ...chart, ...input },
      overrides,
    );

  it('sends the values as given, logs none, and waits until Deployed', async () => {
    const values = {
      password: 'hunter2',
      tag: '',
      pod: { limits: {} },
      a: null,
    };
    const run = install({ namespace: 'tills', values });
    await nextPoll();
    harness.settle();
    expect(await run).toMatchObject({
      name: 'a',
      phase: 'Ready',
      release: 'shop',
      namespace: 'tills',
      releasePhase: 'Deployed',
      version: '1.0.0',
      revision: 1,
    });
    expect(send.mock.calls.map(call => call[2])).toEqual([
      { ...chart, values, wait: true, timeout: '8m' },
    ]);
    expect(harness.log.at(-1)).toContain('Release tills/shop is Deployed');
    expect(harness.log.join()).not.toContain('hunter2');
  });

  it.each([
    ['90s', '1m12s'],
    ['2h', '1h'],
  ])('without wait and with %s gives Helm %s', async (given, timeout) => {
    expect(await install({ wait: false, timeout: given })).toMatchObject({
      namespace: 'default',
      releasePhase: 'Installing',
    });
    expect(send.mock.calls[0][2]).toMatchObject({ wait: false, timeout });
  });

  it.each<[string, () => void]>([
    [
      'Release default/shop failed: No such chart',
      () =>
        harness.api.setReleases({ phase: 'Failed', message: 'No such chart' }),
    ],
    [
      'Release default/shop is being uninstalled',
      () => harness.api.setReleases({ phase: 'Uninstalling' }),
    ],
    ['There is no release shop', () => harness.api.releases.clear()],
    [
      'Timed out after 2s on cluster a: Pulling',
      () => harness.api.setReleases({ message: 'Pulling' }),
    ],
    ['Cancelled', () => harness.cancel.abort()],
  ])('ends with "%s"', async (message, event) => {
    const outcome = install({ timeout: '2s' }).then(String, String);
    await nextPoll();
    event();
    expect(await outcome).toContain(message);
  });

  it('repeats a request that was lost, but not one that conflicts', async () => {
    send
      .mockRejectedValueOnce(new TypeError('fetch failed'))
      .mockImplementationOnce(() =>
        refuse(409, 'ConflictError', 'Another run is under way'),
      );
    await expect(install()).rejects.toThrow('Another run is under way');
    expect(send.mock.calls[1][2]).toEqual(send.mock.calls[0][2]);
  });

  it('only checks in a dry run, where the cluster may be missing', async () => {
    await install({}, { isDryRun: true });
    expect(await install({ name: 'b' }, { isDryRun: true })).toEqual({
      name: 'b',
    });
    expect(send).toHaveBeenCalledTimes(1);
    expect(harness.api.releases.size).toBe(0);
  });

  it("fails at once on a sleeping cluster, in the API's words", async () => {
    await harness.api.updateCluster('a', { sleeping: true });
    await expect(install()).rejects.toThrow(
      /^The cluster "a" is asleep. Set sleeping to false to wake it.$/,
    );
    expect(send).toHaveBeenCalledTimes(1);
  });
});
