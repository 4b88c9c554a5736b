import type { JsonObject } from '@backstage/types';
import { ActionHarness, nextPoll } from './__testUtils__/ActionHarness';

describe('edgeCluster:delete', () => {
  let harness: ActionHarness;
  beforeEach(async () => {
    harness = new ActionHarness();
    await harness.api.createCluster({ name: 'a', owner: 'platform' });
    harness.settle();
  });
  const remove = (input: JsonObject = {}, overrides = {}) =>
    harness.run('edgeCluster:delete', { name: 'a', ...input }, overrides);
  const phase = () => harness.api.clusters.get('a')?.status.phase;

  it('returns once the cluster and its entity are both gone', async () => {
    const done = jest.fn();
    const run = remove().then(done);
    await nextPoll();
    expect(phase()).toBe('Deleting');
    harness.api.clusters.clear();
    await nextPoll();
    expect(done).not.toHaveBeenCalled();
    harness.syncCatalog();
    await run;
    expect(done.mock.calls).toMatchObject([[{ id: 'id1', phase: 'Deleted' }]]);
  });

  it('counts a missing cluster as deleted', async () => {
    expect(await remove({ name: 'b' })).toEqual({
      name: 'b',
      phase: 'Deleted',
    });
  });

  it('names what blocks it', async () => {
    harness.api.setStatus('a', { message: 'A finalizer holds the volume' });
    await expect(remove({ timeout: '1s' })).rejects.toThrow(
      'Timed out after 1s on cluster a: A finalizer holds the volume',
    );
  });

  it('on a rerun spares a newer cluster of the same name', async () => {
    await remove({ wait: false });
    harness.settle();
    await harness.api.createCluster({ name: 'a', owner: 'retail' });
    harness.settle();
    expect(await remove()).toMatchObject({ id: 'id1', phase: 'Deleted' });
    expect(phase()).toBe('Ready');
  });

  it('deletes nothing in a dry run', async () => {
    await remove({}, { isDryRun: true });
    expect(phase()).toBe('Ready');
  });
});
