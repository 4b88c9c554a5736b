import { createMockDirectory } from '@backstage/backend-test-utils';
import { parse } from 'yaml';
import { testCluster } from '../shared/__testUtils__/ScriptedApi';
import { ActionHarness, BACKUP_ID } from './__testUtils__/ActionHarness';
import { EXAMPLES } from './examples';

/** A harness with a Ready cluster, whose API accepts whatever an example asks for. */
function harnessFor(name: string): ActionHarness {
  const harness = ActionHarness.ready({ name });
  const { routes } = harness.api;
  const release = { namespace: 'tills', name: 'greeter' };
  routes.getOptions.mockReturnValue({ hosts: [] });
  routes.createCluster.mockReturnValue(testCluster({ name }));
  routes.updateCluster.mockImplementation(({ body }) =>
    harness.show({ generation: 2, sleeping: body.sleeping === true }),
  );
  routes.applyManifests.mockReturnValue({ ready: true, objects: [] });
  routes.installRelease.mockReturnValue({ ...release, phase: 'Installing' });
  routes.getRelease.mockReturnValue({ ...release, phase: 'Deployed' });
  routes.createKubeconfig.mockReturnValue({ id: 'grant1', kubeconfig: '' });
  routes.upgradeNode.mockReturnValue({ upgrade: { id: 'upgrade1' } });
  routes.getNodeUpgrade.mockReturnValue({ id: 'upgrade1', phase: 'Succeeded' });
  routes.createBackup.mockReturnValue({ id: BACKUP_ID });
  routes.getBackup.mockReturnValue({ phase: 'Completed' });
  routes.restoreCluster.mockImplementation(() => harness.setOperation({}));
  routes.moveCluster.mockImplementation(() =>
    harness.setOperation({ type: 'Move' }),
  );
  routes.rotateKeys.mockImplementation(() =>
    harness.setOperation({ type: 'Rotation' }),
  );
  routes.deleteCluster.mockImplementation(() => {
    harness.cluster = undefined;
    harness.syncCatalog();
    return testCluster({ name });
  });
  return harness;
}

describe('the documented actions', () => {
  const workspace = createMockDirectory({
    content: {
      'deploy/web.yaml': '',
      'overlays/north-1.yaml': '',
      'stores/north/kustomization.yaml': '',
    },
  });

  it('run their examples in order', async () => {
    const phases = [];
    const deleted = [];
    for (const { example } of EXAMPLES) {
      const [{ action, input }] = parse(
        example.replace('${{ parameters.backupId }}', BACKUP_ID),
      ).steps;
      const harness = harnessFor(input.name);
      const controller = setInterval(
        () =>
          harness.cluster &&
          harness.settle(input.sleeping ? 'Sleeping' : 'Ready'),
        20,
      );
      const output = await harness
        .run(action, input, { workspacePath: workspace.path })
        .finally(() => clearInterval(controller));
      phases.push(output.releasePhase ?? output.phase);
      deleted.push(...harness.api.writes('deleteCluster'));
    }
    expect(phases.join(' ')).toBe(
      'Ready Provisioning Ready Ready Ready Ready Ready Ready Ready Sleeping Ready Ready Ready Ready Deployed Installing Ready Ready Ready Ready Ready Ready Ready Deleting Deleted',
    );
    expect(deleted.map(({ params }) => params.name)).toEqual([
      'till-tests',
      'store-042',
    ]);
  });

  it.each(new ActionHarness().actions)(
    'describe every input and output of $id',
    ({ schema }) => {
      const fields = Object.entries({
        ...schema?.input?.properties,
        ...schema?.output?.properties,
      });
      expect(fields.map(([name]) => name)).toContain('timeout');
      expect(fields.filter(([, field]) => !field.description)).toEqual([]);
    },
  );
});
