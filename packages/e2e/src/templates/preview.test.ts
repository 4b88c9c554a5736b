import { stringify } from 'yaml';
import {
  guest,
  GUESTS,
  kubectlFor,
  runTemplate,
  startDeleting,
  uniqueName,
} from '../harness';
import {
  expectCompleted,
  PREVIEW,
  readAsStranger,
  readTemplate,
} from './templates';

it('the preview template deploys manifests to a cluster that expires, and shows them to no reader of the task', async () => {
  await readTemplate(PREVIEW);
  const name = uniqueName('preview');
  const manifests = stringify({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'branch' },
    data: { name: 'new-till' },
  });

  const { id, output } = expectCompleted(
    await runTemplate(
      'guest',
      PREVIEW,
      { name, owner: GUESTS, workerCount: 0 },
      { manifests },
    ),
  );

  const { expiresAt, storage, workers } = await guest.getCluster(name);
  const hoursLeft = (Date.parse(String(expiresAt)) - Date.now()) / 3_600_000;
  expect(hoursLeft).toBeCloseTo(8, 0);
  expect([storage, workers]).toEqual([{ ephemeral: true }, { count: 0 }]);
  expect(output?.objects).toMatchObject([{ name: 'branch', state: 'Ready' }]);
  const kubectl = await kubectlFor(name);
  expect(await kubectl.json(['get', 'configmap/branch'])).toMatchObject({
    data: { name: 'new-till' },
  });
  const seen = await readAsStranger(id);
  expect(seen).toContain(name);
  expect(seen).not.toContain('new-till');
  await startDeleting(name);
});

it('the preview template starts no task with manifests among its parameters', async () => {
  const values = { name: uniqueName(), owner: GUESTS, manifests: 'kind: List' };

  await expect(runTemplate('guest', PREVIEW, values)).rejects.toThrow(
    'secrets.manifests is required',
  );
});
