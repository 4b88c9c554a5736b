import {
  createReadyCluster,
  eventually,
  guest,
  GUESTS,
  runTemplate,
  startDeleting,
  uniqueName,
  waitUntilGone,
} from '../harness';
import {
  CREATE,
  dryRun,
  expectCompleted,
  readTemplate,
  RESTORE,
} from './templates';

const source = uniqueName();
let id: string;

beforeAll(async () => {
  await createReadyCluster({
    name: source,
    distribution: 'kubernetes',
    backup: { schedule: 'never' },
  });
  ({ id } = await guest.createBackup(source));
  await eventually(async () => {
    const { phase, message } = await guest.getBackup(id);
    if (phase !== 'Completed') {
      throw new Error(`Backup ${id} is ${phase}: ${message}`);
    }
  });
});

it('a dry run of the restore template checks the backup, and changes nothing', async () => {
  const template = await readTemplate(RESTORE);
  const values = { name: source };
  const missing = id.replace(/-\d{4}/, '-2000');

  expect(await dryRun(template, { ...values, backupId: id })).toMatchObject({
    status: 200,
    body: { output: { name: source } },
  });
  expect(
    await dryRun(template, { name: source, backupId: missing }),
  ).toMatchObject({
    body: { error: { message: expect.stringContaining(missing) } },
  });
  expect((await guest.getCluster(source)).status.operation).toBeUndefined();
  expect((await guest.listBackups({ cluster: source })).totalItems).toBe(1);
});

it("the create template makes a clone with the backup's fields, and none of its own defaults", async () => {
  await startDeleting(source);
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

it('a dry run of the restore template would bring back the deleted source', async () => {
  await waitUntilGone(source);

  const { status, body } = await dryRun(await readTemplate(RESTORE), {
    name: source,
    backupId: id,
  });

  expect(status).toBe(200);
  expect(JSON.stringify(body)).toContain(`Would create cluster ${source}`);
});
