import {
  createReadyCluster,
  eventually,
  guest,
  GUESTS,
  runTemplate,
  startDeleting,
  uniqueName,
} from '../harness';
import { CREATE, expectCompleted } from './templates';

it("the create template makes a clone with the backup's fields, and none of its own defaults", async () => {
  const source = await createReadyCluster({ distribution: 'kubernetes' });
  const { id } = await guest.createBackup(source.name);
  await eventually(async () =>
    expect(await guest.getBackup(id)).toMatchObject({ phase: 'Completed' }),
  );
  await startDeleting(source.name);
  const name = uniqueName();
  const backup = { schedule: '0 3 * * *', keep: 2 };

  expectCompleted(
    await runTemplate('guest', CREATE, {
      name,
      owner: GUESTS,
      fromBackup: { id },
      backup,
      // What the form sends for fields that were left alone.
      workers: { autoscale: {} },
      addons: [],
      access: [],
    }),
  );

  expect(await guest.getCluster(name)).toMatchObject({
    distribution: 'kubernetes',
    workers: { count: 0 },
    backup,
    status: {
      phase: 'Ready',
      operation: { type: 'Restore', phase: 'Completed' },
    },
  });
  await startDeleting(name);
});
