import { ActionHarness, BACKUP_ID } from './__testUtils__/ActionHarness';

describe('edgeCluster:restore of a deleted cluster', () => {
  const input = {
    name: 'a',
    backupId: BACKUP_ID,
    recoverIfDeleted: true,
    wait: false,
  };
  let harness: ActionHarness;
  beforeEach(() => {
    harness = new ActionHarness();
    harness.api.routes.getBackup.mockReturnValue({ cluster: 'a', owner: 'qa' });
    harness.api.routes.createCluster.mockImplementation(() => harness.show());
  });

  it('brings the cluster back, and does not restore it again on a rerun', async () => {
    await harness.run('edgeCluster:restore', input);
    const output = await harness.run('edgeCluster:restore', input);

    expect(output).toMatchObject({ name: 'a', id: 'id1' });
    expect(harness.api.sent('createCluster').map(({ body }) => body)).toEqual([
      {
        name: 'a',
        owner: 'qa',
        fromBackup: { id: BACKUP_ID, keepIdentity: true },
      },
    ]);
    expect(harness.api.sent('restoreCluster')).toEqual([]);
  });

  it("refuses another cluster's backup, with no stack trace", async () => {
    const message = `Backup ${BACKUP_ID} is of a, not of b`;

    await expect(
      harness.run('edgeCluster:restore', { ...input, name: 'b' }),
    ).rejects.toMatchObject({ stack: `InputError: ${message}` });
    expect(harness.api.sent('createCluster')).toEqual([]);
  });
});

describe('edgeCluster:restore in place', () => {
  it('passes acceptLoss on', async () => {
    const harness = new ActionHarness();
    harness.show();
    harness.api.routes.restoreCluster.mockImplementation(() =>
      harness.setOperation({}),
    );

    await harness.run('edgeCluster:restore', {
      name: 'a',
      backupId: BACKUP_ID,
      acceptLoss: true,
      wait: false,
    });

    expect(harness.api.sent('restoreCluster')).toMatchObject([
      { query: { acceptLoss: 'true' } },
    ]);
  });
});
