import {
  admin,
  bodyOf,
  createCluster,
  findEntity,
  GUESTS,
  isOnHost,
  namespacesOf,
  RETAIL,
  uniqueName,
} from '../harness';
import { oneStepTemplate } from './customTemplates';
import {
  CREATE,
  DELETE,
  dryRun,
  PREVIEW,
  readTemplate,
  STORE,
} from './templates';

describe('a dry run', () => {
  it('of the create template gives its output, and makes nothing', async () => {
    const name = uniqueName();
    const template = await findEntity(CREATE, 'template');

    expect(await dryRun(template, { name, owner: GUESTS })).toMatchObject({
      status: 200,
      body: { output: { name, entityRef: `resource:default/${name}` } },
    });
    expect(await isOnHost(name)).toBe(false);
    expect(await namespacesOf(name)).toEqual([]);
    // It has not claimed the name either.
    await createCluster({ name });
    expect(await isOnHost(name)).toBe(true);
  });

  it.each([
    [
      STORE,
      { backupSchedule: '0 3 * * *', hostname: 'store.example.com' },
      undefined,
    ],
    // The box for a recovery was ticked and unticked.
    [CREATE, { fromBackup: { keepIdentity: false } }, undefined],
    [
      PREVIEW,
      {},
      { manifests: '{ apiVersion: v1, kind: Secret, metadata: { name: a } }' },
    ],
  ])(
    'of %s gives its output, and makes nothing',
    async (template, values, secrets) => {
      const name = uniqueName();

      expect(
        await dryRun(
          await readTemplate(template),
          {
            name,
            owner: GUESTS,
            ...values,
          },
          secrets,
        ),
      ).toMatchObject({
        status: 200,
        body: { output: { name, entityRef: `resource:default/${name}` } },
      });
      expect(await isOnHost(name)).toBe(false);
    },
  );

  it('of the kubeconfig action shows a file with nothing in it', async () => {
    const template = oneStepTemplate('kubeconfig', {
      action: 'edgeCluster:kubeconfig',
      input: { name: uniqueName(), path: 'config' },
    });

    const { directoryContents } = bodyOf(
      await dryRun<{
        directoryContents: Array<{ path: string; base64Content: string }>;
      }>(template),
    );

    expect(
      Object.fromEntries(
        directoryContents.map(file => [file.path, atob(file.base64Content)]),
      ),
    ).toEqual({
      '.gitignore': '/config\n',
      config: expect.stringMatching(/kind: Config\n$/),
    });
  });

  it('is refused where the real run would be', async () => {
    const template = await findEntity(CREATE, 'template');

    expect(
      await dryRun(template, { name: uniqueName(), owner: RETAIL }),
    ).toMatchObject({
      status: 403,
      body: { error: { message: expect.stringContaining(RETAIL) } },
    });
  });

  it('of an update or a delete leaves the cluster as it is', async () => {
    const { name, id, generation } = await createCluster();
    const update = oneStepTemplate('update', {
      action: 'edgeCluster:update',
      input: { name, description: 'Changed' },
    });

    for (const template of [update, await findEntity(DELETE, 'template')]) {
      expect(await dryRun(template, { name })).toMatchObject({
        status: 200,
        body: { output: { name } },
      });
    }

    const after = await admin.getCluster(name);
    expect(after).toMatchObject({ id, generation });
    expect(after.status.phase).not.toBe('Deleting');
  });
});
