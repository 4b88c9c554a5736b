import {
  admin,
  createCluster,
  findEntity,
  GUESTS,
  isOnHost,
  namespacesOf,
  requestBackstage,
  RETAIL,
  uniqueName,
} from '../harness';
import { oneStepTemplate } from './customTemplates';
import { CREATE, DELETE } from './templates';

function dryRun(template: unknown, values: object = {}) {
  return requestBackstage<object>('guest', 'POST', '/scaffolder/v2/dry-run', {
    template,
    values,
    directoryContents: [],
  });
}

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
