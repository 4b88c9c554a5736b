import { ClusterParts, testCluster } from '../../../__testUtils__/testCluster';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import { sourceStages } from './sourceStages';
import type { StageContext } from '../operations/Stage';

const ID = '3f2a9c81d4e7';
const MOVE = { id: 'aaaaaaaaaaaa', type: 'Move', host: 'north' };

function copyWith(status: object, deletionTimestamp?: string): EdgeCluster {
  const copy = testCluster({
    status: { id: ID, operation: MOVE, ...status } as ClusterParts['status'],
  });
  return { ...copy, metadata: { ...copy.metadata, deletionTimestamp } };
}

/** Runs the stage in a source whose pods have gone, with this object under its name on the new host. */
async function leave(copy: EdgeCluster | undefined) {
  const work = { kind: 'leave', stage: 'Leaving' } as const;
  const deleted: unknown[] = [];
  const run = {
    work,
    operation: MOVE,
    hosts: new Map([['north', { name: 'north', fetch: async () => copy }]]),
    cluster: testCluster({ status: { id: ID, work } }),
    plan: { id: ID, name: 'store-042', spec: {} },
    host: { client: { delete: async () => deleted.push('source') } },
    signal: new AbortController().signal,
  };
  const outcome = await sourceStages.Leaving.run(
    run as unknown as StageContext,
  );
  return { ...outcome, isSourceDeleted: deleted.length > 0 };
}

describe('the stage Leaving', () => {
  const up = { apiFirstUpAt: '2027-01-01T00:00:10Z' };
  const arriving = (stage: string) => ({
    ...up,
    work: { kind: 'arrive', stage },
  });

  it.each([
    ['serves', copyWith(arriving('Cleaning'))],
    [
      'has begun an operation of its own',
      copyWith({
        ...up,
        operation: { id: 'bbbbbbbbbbbb' },
        work: { kind: 'restore', stage: 'Staging' },
      }),
    ],
    [
      'is being deleted',
      copyWith(arriving('Starting'), '2027-01-01T00:01:00Z'),
    ],
  ])('deletes the source once the copy %s', async (_, copy) => {
    expect(await leave(copy)).toMatchObject({ isSourceDeleted: true });
  });

  it.each([
    ['has yet to answer', copyWith(arriving('Starting')), 'Leaving'],
    ['has never been up', copyWith({}), 'Leaving'],
    ['has gone', undefined, 'TargetDeleted'],
    [
      'has given its name to another cluster',
      copyWith({ ...up, id: '0123456789ab' }),
      'TargetDeleted',
    ],
  ])('keeps the source if the copy %s', async (_, copy, reason) => {
    expect(await leave(copy)).toMatchObject({ isSourceDeleted: false, reason });
  });
});
