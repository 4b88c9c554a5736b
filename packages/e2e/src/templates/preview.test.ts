import { stringify } from 'yaml';
import {
  guest,
  GUESTS,
  isOnHost,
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

it('the preview template, given a worker count, deploys manifests to a cluster that expires, and shows them to no reader of the task', async () => {
  await readTemplate(PREVIEW);
  const name = uniqueName('preview');
  const values = { name, owner: GUESTS, workerCount: 0 };
  const manifests = stringify({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'branch' },
    data: { name: 'new-till' },
  });

  const { id, output } = expectCompleted(
    await runTemplate('guest', PREVIEW, values, { manifests }),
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

  const { id: clusterId } = await guest.getCluster(name);
  const failed = await runTemplate('guest', PREVIEW, values, {
    manifests: '{ apiVersion: v1, kind: Till, metadata: { name: a } }',
  });
  expect(failed.error).toContain(`(/catalog/default/resource/${name})`);
  expect(failed.log).toContain(`Updating cluster ${name}`);
  expect((await guest.getCluster(name)).id).toBe(clusterId);
  await startDeleting(name);
});

it('the preview template starts no task with manifests among its parameters', async () => {
  const values = { name: uniqueName(), owner: GUESTS, manifests: 'kind: List' };

  await expect(runTemplate('guest', PREVIEW, values)).rejects.toThrow(
    'secrets.manifests is required',
  );
});

it.each([
  ['kind: Pod\n  name: a', /line \d/],
  ['# Nothing yet', /hold no object/],
])(
  'the preview template makes nothing for the manifests %j, and shows no stack trace',
  async (manifests, error) => {
    const name = uniqueName();

    const task = await runTemplate(
      'guest',
      PREVIEW,
      { name, owner: GUESTS },
      { manifests },
    );

    expect(task.error).toMatch(error);
    expect(task.log).not.toMatch(/^\s+at /m);
    expect(await isOnHost(name)).toBe(false);
  },
);
