import { GUESTS, isOnHost, RETAIL, runTemplate, uniqueName } from '../harness';
import { PREVIEW, readTemplate } from './templates';

// browser/preview follows a preview that works.

it('the preview template takes a worker count to mean workers, and not shared nodes', async () => {
  await readTemplate(PREVIEW);
  const name = uniqueName();

  const task = await runTemplate(
    'retail-member',
    PREVIEW,
    { name, owner: RETAIL, workerCount: 1 },
    { manifests: '{ apiVersion: v1, kind: ConfigMap, metadata: { name: a } }' },
  );

  expect(task.error).toContain('may not have worker pods');
  expect(await isOnHost(name)).toBe(false);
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
