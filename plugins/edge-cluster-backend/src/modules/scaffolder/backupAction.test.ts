import type { JsonObject } from '@backstage/types';
import { ActionHarness, nextPoll } from './__testUtils__/ActionHarness';
import { refuse } from './__testUtils__/MemoryApi';

describe('edgeCluster:backup', () => {
  let harness: ActionHarness;
  beforeEach(async () => {
    harness = new ActionHarness();
    await harness.api.createCluster({ name: 'a', owner: 'platform' });
    harness.settle();
  });
  afterEach(() => jest.restoreAllMocks());
  const backUp = (input: JsonObject = {}, overrides = {}) =>
    harness.run('edgeCluster:backup', { name: 'a', ...input }, overrides);
  const ids = () => [...harness.api.backups.keys()];

  it('returns once the backup is complete', async () => {
    const done = jest.fn();
    const run = backUp().then(done);
    await nextPoll();
    expect(done).not.toHaveBeenCalled();
    harness.settle();
    await run;
    expect(done).toHaveBeenCalledWith({
      name: 'a',
      id: 'id1',
      entityRef: 'resource:default/a',
      endpoint: 'https://a.example.com',
      phase: 'Ready',
      backupId: ids()[0],
    });
    expect(harness.log.at(-1)).toContain(`Backup ${ids()[0]} is complete`);
  });

  it.each<[RegExp, () => unknown]>([
    [
      /Backup .* failed: No space/,
      () => harness.api.setBackups({ phase: 'Failed', message: 'No space' }),
    ],
    [/Cancelled/, () => harness.cancel.abort()],
    [/Timed out after 1s .* is still running/, () => {}],
    [
      /Backup .* was deleted/,
      () => {
        harness.api.backups.clear();
        jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
      },
    ],
  ])('fails with %s', async (message, event) => {
    const outcome = backUp({ timeout: '1s' }).catch(String);
    await nextPoll();
    event();
    expect(await outcome).toMatch(message);
  });

  it.each([false, true])(
    "gives the API's refusal, in a dry run: %s",
    async isDryRun => {
      await harness.api.updateCluster('a', { sleeping: true });
      await expect(backUp({}, { isDryRun })).rejects.toThrow('is asleep');
    },
  );

  it.each(['before', 'after'])(
    'takes one backup when rerun from %s its checkpoint',
    async moment => {
      const { backupId } = await backUp({ wait: false });
      if (moment === 'before') {
        harness.checkpoints.clear();
      }
      harness.settle();
      jest
        .spyOn(harness.api, 'getBackup')
        .mockImplementationOnce(() => refuse(404, 'NotFoundError', 'Not yet'));
      expect(await backUp()).toMatchObject({ backupId });
      expect(ids()).toEqual([backupId]);
    },
  );

  it.each(['a', 'missing'])(
    'gives later steps an id to go on with in a dry run on cluster %s',
    async name => {
      const dry = { isDryRun: true };
      const { backupId } = await backUp({ name }, dry);
      const send = jest.spyOn(harness.api, 'createCluster');
      await harness.run('edgeCluster:restore', { name, backupId }, dry);
      await harness.run(
        'edgeCluster:create',
        { name: 'b', owner: 'platform', fromBackup: { id: backupId } },
        dry,
      );
      expect(send.mock.calls[0][0]).toEqual({ name: 'b', owner: 'platform' });
      expect(ids()).toEqual([]);
      expect(harness.api.clusters.get('a')?.status.operation).toBeUndefined();
    },
  );
});
