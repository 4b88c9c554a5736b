import { stringify } from 'yaml';
import {
  guest,
  GUESTS,
  kubectlFor,
  runTemplate,
  startDeleting,
  uniqueName,
} from '../harness';
import { expectCompleted, PREVIEW, readTemplate } from './templates';

it('the preview template deploys manifests to a cluster that expires', async () => {
  await readTemplate(PREVIEW);
  const name = uniqueName('preview');
  const manifests = stringify({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'branch' },
    data: { name: 'new-till' },
  });

  const { output } = expectCompleted(
    await runTemplate('guest', PREVIEW, {
      name,
      owner: GUESTS,
      workerCount: 0,
      manifests,
    }),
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
  await startDeleting(name);
});
