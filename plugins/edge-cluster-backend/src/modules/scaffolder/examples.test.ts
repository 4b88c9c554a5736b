import { createMockDirectory } from '@backstage/backend-test-utils';
import { parse } from 'yaml';
import { ActionHarness } from './__testUtils__/ActionHarness';
import * as examples from './examples';

/** Every example, in an order in which they can run. */
const allExamples = [
  ...examples.createExamples,
  ...examples.waitExamples,
  ...examples.updateExamples,
  ...examples.applyExamples,
  ...examples.helmInstallExamples,
  ...examples.kubeconfigExamples,
  ...examples.backupExamples,
  ...examples.restoreExamples,
  ...examples.moveExamples,
  ...examples.deleteExamples,
];

describe('the documented actions', () => {
  const workspace = createMockDirectory({
    content: { 'deploy/web.yaml': '', 'overlays/north-1.yaml': '' },
  });

  it('run their examples in order', async () => {
    const harness = new ActionHarness();
    const controller = setInterval(() => harness.settle(), 20);
    const phases = [];
    try {
      for (const { example } of allExamples) {
        const [backupId] = harness.api.backups.keys();
        const [{ action, input }] = parse(
          example.replace('${{ parameters.backupId }}', backupId),
        ).steps;
        const output = await harness.run(action, input, {
          workspacePath: workspace.path,
        });
        phases.push(output.releasePhase ?? output.phase);
      }
    } finally {
      clearInterval(controller);
    }
    expect(phases.join(' ')).toBe(
      'Ready Provisioning Ready Ready Ready Ready Ready Ready Sleeping Ready Ready Ready Deployed Installing Ready Ready Ready Ready Ready Deleting Deleted',
    );
    expect(harness.api.clusters.size).toBe(0);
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
