import {
  fieldErrorsOf,
  type ClusterRequest,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { createCluster, guest, GUESTS, RETAIL, uniqueName } from '../harness';
import { startPlugin } from './support/testBackend';

const taken = uniqueName('taken');
const valid = {
  name: uniqueName('free'),
  owner: GUESTS,
  storage: { ephemeral: true },
};

beforeAll(async () => {
  await startPlugin({
    host: { whenFull: 'wait', workerPods: { allowedOwners: [] } },
    limits: { maxClustersPerOwner: 1 },
  });
  await createCluster({ ...valid, name: taken, owner: RETAIL });
});

async function refusedFields(fields: Partial<ClusterRequest>, dryRun: boolean) {
  return fieldErrorsOf(
    await guest
      .createCluster({ ...valid, ...fields }, { dryRun })
      .catch(e => e),
  );
}

describe.each([true, false])('a create with dryRun %s', dryRun => {
  it.each<[string, Partial<ClusterRequest>, string]>([
    ['name', { name: 'Store_1' }, 'must be a DNS label'],
    ['name', { name: taken }, 'is taken'],
    ['owner', { owner: RETAIL }, 'may not create'],
    ['workers.count', { workers: { count: 1 } }, 'may not have worker pods'],
    [
      'backup.schedule',
      { backup: { schedule: 'nightly' } },
      'five cron fields',
    ],
    ['addons.0.name', { addons: [{ name: 'nothing' }] }, 'is not on offer'],
  ])('names the field %s for %j', async (path, fields, words) => {
    expect(await refusedFields(fields, dryRun)).toEqual([
      { path, message: expect.stringContaining(words) },
    ]);
  });
});

it('names the owner when it has reached its limit', async () => {
  await createCluster({ ...valid, name: uniqueName('first') });
  expect(await refusedFields({}, true)).toEqual([
    { path: 'owner', message: expect.stringContaining('limit of 1') },
  ]);
});
