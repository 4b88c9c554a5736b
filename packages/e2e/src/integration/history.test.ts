import {
  admin,
  createCluster,
  deleteCluster,
  eventually,
  guest,
  GUESTS,
  hostKubectl,
  SYSTEM_NAMESPACE,
  uniqueName,
} from '../harness';
import { startPlugin } from './support/testBackend';

const name = uniqueName('history');
const inSystemNamespace = `--namespace=${SYSTEM_NAMESPACE}`;

beforeAll(() => startPlugin({ host: { whenFull: 'wait' } }));

it("keeps who changed what after the host's Events have expired, until the cluster is gone", async () => {
  await createCluster({ name, owner: GUESTS, storage: { ephemeral: true } });
  await Promise.all([
    guest.updateCluster(name, { description: 'Tills' }),
    admin.updateCluster(name, { ttl: '1h' }),
  ]);
  await hostKubectl(['delete', 'events', '--all', inSystemNamespace]);

  const { items } = await guest.listEvents(name, { source: 'change' });
  expect(items.map(({ reason }) => reason)).toEqual([
    'Updated',
    'Updated',
    'Created',
  ]);
  expect(items).toContainEqual(
    expect.objectContaining({
      actor: 'user:default/guest',
      message: 'user:default/guest changed description',
    }),
  );

  const secrets = () => hostKubectl(['get', 'secrets', inSystemNamespace]);
  expect(await secrets()).toContain('history-');
  await deleteCluster(name);
  await eventually(async () =>
    expect(await secrets()).not.toContain('history-'),
  );
});
