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
    await harness.api.createCluster({ name: 'a', owner: 'platform' });
    harness.settle();
    expect(await run).toMatchObject({ id: 'id1', phase: 'Ready' });
  });

  it('fails with the cause, and removes nothing', async () => {
    const harness = new ActionHarness();
    await harness.api.createCluster({ name: 'a', owner: 'platform' });
    harness.api.setStatus('a', {
      phase: 'Failed',
      message: 'Bad image',
      conditions: [condition('Stalled')],
    });
    await expect(
      harness.run('edgeCluster:wait', { name: 'a' }),
    ).rejects.toThrow('Cluster a failed: Bad image');
    expect(harness.api.clusters.get('a')?.status.phase).toBe('Failed');
  });

  it('passes a dry run for a cluster that does not exist yet', async () => {
    const harness = new ActionHarness();
    expect(
      await harness.run('edgeCluster:wait', { name: 'a' }, { isDryRun: true }),
    ).toEqual({ name: 'a' });
  });

  it('returns for a cluster that sleeps', async () => {
    const harness = new ActionHarness();
    await harness.api.createCluster({
      name: 'a',
      owner: 'platform',
      sleeping: true,
    });
    harness.settle();
    expect(await harness.run('edgeCluster:wait', { name: 'a' })).toMatchObject({
      phase: 'Sleeping',
    });
  });

  it('gives a Degraded cluster that is stalled already time to recover', async () => {
    const harness = new ActionHarness();
    await harness.api.createCluster({ name: 'a', owner: 'platform' });
    harness.api.setStatus('a', {
      phase: 'Degraded',
      conditions: [condition('Stalled')],
    });
    const run = harness.run('edgeCluster:wait', { name: 'a' });
    await nextPoll();
    harness.settle();
    expect(await run).toMatchObject({ phase: 'Ready' });
  });
});
