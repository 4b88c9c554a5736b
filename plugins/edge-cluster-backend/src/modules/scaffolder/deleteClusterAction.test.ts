import type { JsonObject } from '@backstage/types';
import { refuse } from '../shared/__testUtils__/ScriptedApi';
import { ActionHarness, nextPoll } from './__testUtils__/ActionHarness';

describe('edgeCluster:delete', () => {
  let harness: ActionHarness;
  beforeEach(() => {
    harness = ActionHarness.ready();
    harness.api.routes.deleteCluster.mockImplementation(() =>
      harness.setStatus({ phase: 'Deleting' }),
    );
  });
  const remove = (input: JsonObject = {}, overrides = {}) =>
    harness.run('edgeCluster:delete', { name: 'a', ...input }, overrides);
  const deletions = () => harness.api.writes('deleteCluster');

  it('returns once the cluster and its entity are both gone', async () => {
    const done = jest.fn();
    const run = remove().then(done);
    await nextPoll();
    expect(deletions()).toMatchObject([{ params: { name: 'a' } }]);
    harness.cluster = undefined;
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
    harness.setStatus({ message: 'A finalizer holds the volume' });
    await expect(remove({ timeout: '1s' })).rejects.toThrow(
      'Timed out after 1s on cluster a: A finalizer holds the volume',
    );
  });

  it('on a rerun spares a newer cluster of the same name', async () => {
    await remove({ wait: false });
    harness.show({ id: 'id2' });
    harness.api.routes.deleteCluster.mockImplementation(() =>
      refuse(404, 'NotFoundError', 'There is no cluster a'),
    );
    harness.settle();
    expect(await remove()).toMatchObject({ id: 'id1', phase: 'Deleted' });
    expect(deletions().map(({ query }) => query.id)).toEqual(['id1', 'id1']);
  });

  it('deletes nothing in a dry run', async () => {
    await remove({}, { isDryRun: true });
    expect(deletions()).toEqual([]);
  });
});
