import { ActionHarness, nextPoll } from './__testUtils__/ActionHarness';

describe('edgeCluster:update', () => {
  const input = { name: 'a', workers: { count: 2 }, description: '' };
  let harness: ActionHarness;
  beforeEach(async () => {
    harness = new ActionHarness();
    await harness.api.createCluster({
      name: 'a',
      owner: 'platform',
      description: 'Tills',
    });
    harness.settle();
  });

  it.each(['Ready', 'Failed'] as const)(
    'does not take %s of the old generation for the outcome',
    async phase => {
      harness.api.setStatus('a', { phase });
      const done = jest.fn();
      const run = harness.run('edgeCluster:update', input).then(done, done);
      await nextPoll();
      expect(done).not.toHaveBeenCalled();
      harness.settle();
      await run;
      expect(done.mock.calls).toMatchObject([[{ phase: 'Ready' }]]);
    },
  );

  it('patches once over a rerun, and leaves blank fields alone', async () => {
    await harness.run('edgeCluster:update', { ...input, wait: false });
    await harness.run('edgeCluster:update', { ...input, wait: false });
    expect(harness.api.clusters.get('a')).toMatchObject({
      generation: 2,
      workers: { count: 2 },
      description: 'Tills',
    });
  });

  it('changes nothing in a dry run', async () => {
    await harness.run('edgeCluster:update', input, { isDryRun: true });
    expect(harness.api.clusters.get('a')?.generation).toBe(1);
  });

  it('fails for a missing cluster', async () => {
    await expect(
      harness.run('edgeCluster:update', { ...input, name: 'b' }),
    ).rejects.toThrow('There is no cluster b');
  });
});
