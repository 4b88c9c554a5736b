import type { JsonObject } from '@backstage/types';
import { ActionHarness, nextPoll } from './__testUtils__/ActionHarness';

describe('edgeCluster:upgradeDevice', () => {
  let harness: ActionHarness;
  const show = (phase: string, message = '') =>
    harness.api.routes.getNodeUpgrade.mockReturnValue({
      id: 'upgrade1',
      to: 'v1.34.3',
      phase,
      message,
    });
  const upgrade = (input: JsonObject = {}, overrides = {}) =>
    harness.run(
      'edgeCluster:upgradeDevice',
      { name: 'a', node: 'till-1', ...input },
      overrides,
    );
  beforeEach(() => {
    harness = ActionHarness.ready();
    harness.api.routes.upgradeNode.mockReturnValue({
      upgrade: { id: 'upgrade1' },
    });
    show('Waiting', 'The device is offline.');
  });

  it('returns once the device runs the new version', async () => {
    const done = jest.fn();
    const run = upgrade().then(done);
    await nextPoll();
    expect(done).not.toHaveBeenCalled();
    show('Succeeded');
    await run;
    expect(harness.log.at(-1)).toContain('Device till-1 runs v1.34.3');
  });

  it('names what it waits for when its time runs out', async () => {
    await expect(upgrade({ timeout: '1s' })).rejects.toThrow(
      /Timed out .* offline/,
    );
  });

  it.each(['Failed', 'Cancelled'])(
    'fails with the cause of an upgrade that has %s, and does not ask again when rerun',
    async phase => {
      await upgrade({ wait: false });
      show(phase, 'The kubelet exits.');

      await expect(upgrade()).rejects.toThrow('The kubelet exits.');
      expect(harness.api.writes('upgradeNode')).toHaveLength(1);
    },
  );

  it('has nothing to wait for if the device is current', async () => {
    harness.api.routes.upgradeNode.mockReturnValue({ pending: false });

    expect(await upgrade()).toMatchObject({ name: 'a' });
    expect(harness.log.at(-1)).toContain('already runs');
  });

  it('only checks the request in a dry run', async () => {
    await upgrade({}, { isDryRun: true });

    expect(harness.api.sent('upgradeNode')).toHaveLength(1);
    expect(harness.api.writes('upgradeNode')).toEqual([]);
  });
});
