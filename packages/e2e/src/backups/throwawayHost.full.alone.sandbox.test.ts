import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createReadyCluster,
  kubectlFor,
  restartBackend,
  runTemplate,
  uniqueName,
  waitForPhase,
  withPodsHeld,
} from '../harness';
import {
  removeSecondHost,
  SECOND_HOST,
  startSecondHost,
} from '../support/secondHost';
import { registerTemplates } from '../templates/customTemplates';
import { expectCompleted } from '../templates/templates';
import { completed, endOf, expectNothingOn } from './operations';
import { recall, remember } from './tenantData';

describe('a k3s cluster on a throwaway host', () => {
  const name = uniqueName();
  let cluster: Cluster;

  beforeAll(async () => {
    await startSecondHost();
    await registerTemplates({
      move: { action: 'edgeCluster:move', input: { name, host: 'default' } },
    });
    cluster = await createReadyCluster({
      name,
      host: SECOND_HOST,
      distribution: 'k3s',
      deletionProtection: true,
    });
    await remember(await kubectlFor(name), 'a');
  });

  it('stays there with its data if the other host cannot run it', async () => {
    const kubectl = await kubectlFor(name);

    const operation = await withPodsHeld(name, async () =>
      endOf(await admin.moveCluster(name, { host: 'default' })),
    );

    expect(operation).toMatchObject({
      phase: 'Failed',
      message: expect.stringMatching(/stays on its host.*a test holds/),
    });
    expect((await waitForPhase(name, 'Ready')).host).toBe(SECOND_HOST);
    await remember(kubectl, 'b');
    await expectNothingOn('default', cluster);
  });

  it('moves by the action, says what to redo, and then needs that host no more', async () => {
    const { output } = expectCompleted(await runTemplate('guest', 'move', {}));

    const moved = await completed(await admin.getCluster(name));
    expect(output?.endpoint).toBe(moved.status.endpoint);
    expect(moved.status.operation?.message).toContain(
      `Its address is now ${moved.status.endpoint}. Issue new kubeconfigs`,
    );
    await expectNothingOn(SECOND_HOST, cluster);

    await removeSecondHost({ wipe: true });
    await restartBackend();

    expect(await admin.getCluster(name)).toMatchObject({
      host: 'default',
      deletionProtection: true,
      status: { phase: 'Ready' },
    });
    expect(await recall(await kubectlFor(name))).toEqual(['a', 'b']);
  });
});
