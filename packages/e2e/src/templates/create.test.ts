import { stagesOf } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  findEntity,
  guest,
  GUESTS,
  isOnHost,
  RETAIL,
  runTemplate,
  startDeleting,
  uniqueName,
} from '../harness';
import { CREATE, DELETE, expectCompleted } from './templates';

describe('the create template', () => {
  it("given only a name and an owner, makes the guest a Ready k3s cluster with shared nodes, and logs each stage's time", async () => {
    const name = uniqueName();

    const task = expectCompleted(
      await runTemplate('guest', CREATE, { name, owner: GUESTS }),
    );

    const cluster = await guest.getCluster(name);
    expect(cluster).toMatchObject({
      owner: GUESTS,
      distribution: 'k3s',
      workers: { shared: true },
      deletionProtection: false,
      status: { phase: 'Ready' },
    });
    expect((await guest.listNodes(name)).items).toMatchObject([
      { type: 'shared', ready: true },
    ]);
    expect(await findEntity(name)).toMatchObject({ spec: { owner: GUESTS } });
    expect(task.output).toMatchObject({
      name,
      entityRef: `resource:default/${name}`,
      endpoint: cluster.status.endpoint,
      links: [{ entityRef: `resource:default/${name}` }],
    });
    for (const { title } of stagesOf(cluster)) {
      expect(task.log).toMatch(new RegExp(`${title}: done \\(\\d+\\.\\d s\\)`));
    }
    await startDeleting(name);
  });

  describe('with a service token, for an owner who may not have workers', () => {
    const name = uniqueName();

    it('makes a cluster for devices without workers, and says why', async () => {
      const task = expectCompleted(
        await runTemplate('admin', CREATE, {
          name,
          owner: RETAIL,
          workers: { shared: false },
        }),
      );

      expect(await admin.getCluster(name)).toMatchObject({
        owner: RETAIL,
        workers: { count: 0 },
        status: { phase: 'Ready' },
      });
      expect(task.log).toContain(`No workers: ${RETAIL} may not have`);
    });

    it('refuses that name a second time, and spares the first cluster', async () => {
      const { id } = await admin.getCluster(name);

      const task = await runTemplate('admin', CREATE, { name, owner: RETAIL });

      expect(task).toMatchObject({
        status: 'failed',
        error: expect.stringMatching(/taken|already/),
      });
      expect(await admin.getCluster(name)).toMatchObject({
        id,
        status: { phase: 'Ready' },
      });
    });
  });
});

it('the create template sets an access list, and protection that stops the delete template', async () => {
  const name = uniqueName();
  const access = [{ subject: GUESTS, role: 'edit', namespaces: ['shop'] }];

  expectCompleted(
    await runTemplate('admin', CREATE, {
      name,
      owner: RETAIL,
      workers: { count: 0 },
      access,
      deletionProtection: true,
    }),
  );

  expect(await runTemplate('admin', DELETE, { name })).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('deletionProtection'),
  });
  expect(await admin.getCluster(name)).toMatchObject({
    access,
    status: { phase: 'Ready' },
  });
  await startDeleting(name);
});

it('the create template refuses the guest an owner that is not theirs', async () => {
  const name = uniqueName();

  const task = await runTemplate('guest', CREATE, { name, owner: RETAIL });

  expect(task).toMatchObject({
    status: 'failed',
    error: expect.stringContaining(RETAIL),
  });
  expect(await isOnHost(name)).toBe(false);
});

it('the create template names a bad field, and makes nothing', async () => {
  const name = uniqueName();

  const task = await runTemplate('guest', CREATE, {
    name,
    owner: GUESTS,
    storage: { size: 'plenty' },
  });

  expect(task).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('storage.size: must be a quantity'),
  });
  expect(await isOnHost(name)).toBe(false);
});
