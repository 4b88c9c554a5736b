import type { JsonObject } from '@backstage/types';
import { refuse } from '../shared/__testUtils__/ScriptedApi';
import { ActionHarness, BACKUP_ID } from './__testUtils__/ActionHarness';

let harness: ActionHarness;
beforeEach(() => {
  harness = ActionHarness.ready();
});

describe('a call that fails', () => {
  const wait = () =>
    harness.run('edgeCluster:wait', { name: 'a', timeout: '2s' });

  it('is repeated less and less often', async () => {
    const read = harness.api.routes.getCluster.mockImplementation(() =>
      refuse(429, 'Error', 'Too many'),
    );
    await expect(wait()).rejects.toThrow(/^Timed out .*: Too many$/);
    expect([3, 4]).toContain(read.mock.calls.length);
  });

  it('is not repeated for a fault in the program', async () => {
    const read = harness.api.routes.getCluster.mockRejectedValue(
      new TypeError('x is not a function'),
    );
    await expect(wait()).rejects.toThrow(/^x is not a function$/);
    expect(read).toHaveBeenCalledTimes(1);
  });
});

describe.each<['update' | 'move', JsonObject]>([
  ['update', { workers: { count: 0 } }],
  ['move', { host: 'north' }],
])('a loss by edgeCluster:%s', (verb, fields) => {
  it.each([false, true])(
    'is named, and needs acceptLoss, in a dry run: %s',
    async isDryRun => {
      const run = (input: JsonObject) =>
        harness.run(
          `edgeCluster:${verb}`,
          { name: 'a', wait: false, ...fields, ...input },
          { isDryRun },
        );
      const losses = [
        { kind: 'Volume', name: 'shop/db', message: 'It is erased.' },
        { kind: 'Device', name: 'till', message: 'It is cut off.' },
      ];
      harness.api.routes[`${verb}Cluster`]
        .mockReturnValueOnce(
          refuse(409, 'ConflictError', 'It would lose data', { losses }),
        )
        .mockImplementationOnce(() => harness.setOperation({}));
      await expect(run({})).rejects.toThrow(
        /Volume shop\/db: It is erased.\n- Device till: It is cut off.\n.*acceptLoss to true/,
      );
      expect(await run({ acceptLoss: true })).toMatchObject({ id: 'id1' });
      expect(
        harness.api.sent(`${verb}Cluster`).map(({ query }) => query.acceptLoss),
      ).toEqual([undefined, 'true']);
    },
  );
});

describe.each(['delete', 'restore'] as const)('edgeCluster:%s', verb => {
  it.each([
    [false, false, 'A backup is taken first'],
    [true, false, 'No backup is taken'],
    [true, true, 'No backup is taken'],
  ])(
    'tells of its backup, with skipBackup %s, in a dry run: %s',
    async (skipBackup, isDryRun, message) => {
      harness.api.routes[`${verb}Cluster`].mockReturnValue({
        ...harness.setOperation({}),
        safetyBackup: { planned: !skipBackup, message },
      });
      const { safetyBackup } = await harness.run(
        `edgeCluster:${verb}`,
        {
          name: 'a',
          wait: false,
          skipBackup,
          ...(verb === 'restore' && { backupId: BACKUP_ID }),
        },
        { isDryRun },
      );
      expect(
        harness.api.sent(`${verb}Cluster`)[0].query.skipBackup === 'true',
      ).toBe(skipBackup);
      expect(safetyBackup).toEqual({ planned: !skipBackup, message });
      expect(harness.log.join()).toContain(message);
    },
  );
});
