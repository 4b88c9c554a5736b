import { testCluster } from '../../../__testUtils__/testCluster';
import type { EdgeCluster, StoredStatus } from '../../../model/EdgeCluster';
import { healthNotice } from './healthNotices';

const HEALTHY = testCluster({ status: { conditions: [] } });
const STALLED = testCluster({
  status: {
    hasStalled: true,
    conditions: [{ type: 'Stalled', status: 'True' }],
  } as StoredStatus,
});

function deleted(cluster: EdgeCluster): EdgeCluster {
  return {
    ...cluster,
    metadata: {
      ...cluster.metadata,
      deletionTimestamp: '2027-01-02T00:00:00Z',
    },
  };
}

it('replaces the notification of a stall when the cluster is deleted', () => {
  expect(healthNotice(STALLED, deleted(STALLED))).toMatchObject({
    title: 'The cluster store-042 is being deleted',
    scope: healthNotice(HEALTHY, STALLED)?.scope,
    isDeleted: true,
  });
});

it.each([
  ['a healthy cluster is deleted', HEALTHY, deleted(HEALTHY)],
  ['a deletion goes on', deleted(STALLED), deleted(STALLED)],
  ['a stall ends during a deletion', deleted(STALLED), deleted(HEALTHY)],
])('says nothing when %s', (_, before, after) => {
  expect(healthNotice(before, after)).toBeUndefined();
});
