import {
  ActionHarness,
  condition,
  nextPoll,
} from './__testUtils__/ActionHarness';

describe('edgeCluster:wait', () => {
  it('allows for a cluster that the cache has not seen yet', async () => {
    const harness = new ActionHarness();
    const run = harness.run('edgeCluster:wait', { name: 'a' });
    await nextPoll();
    harness.settle();
    expect(await run).toMatchObject({ id: 'id1', phase: 'Ready' });
  });

  it('fails with the cause, and removes nothing', async () => {
    const harness = new ActionHarness();
    harness.setStatus({
      phase: 'Failed',
      message: 'Bad image',
      conditions: [condition('Stalled')],
    });
    await expect(
      harness.run('edgeCluster:wait', { name: 'a' }),
    ).rejects.toThrow('Cluster a failed: Bad image');
    expect(harness.api.sent('deleteCluster')).toEqual([]);
  });

  it('passes a dry run for a cluster that does not exist yet', async () => {
    const harness = new ActionHarness();
    expect(
      await harness.run('edgeCluster:wait', { name: 'a' }, { isDryRun: true }),
    ).toEqual({ name: 'a' });
  });

  it('returns for a cluster that sleeps', async () => {
    const harness = new ActionHarness();
    harness.show({ sleeping: true });
    harness.settle('Sleeping');
    expect(await harness.run('edgeCluster:wait', { name: 'a' })).toMatchObject({
      phase: 'Sleeping',
    });
  });

  it('gives a Degraded cluster that is stalled already time to recover', async () => {
    const harness = new ActionHarness();
    harness.setStatus({
      phase: 'Degraded',
      conditions: [condition('Stalled')],
    });
    const run = harness.run('edgeCluster:wait', { name: 'a' });
    await nextPoll();
    harness.settle();
    expect(await run).toMatchObject({ phase: 'Ready' });
  });
});
