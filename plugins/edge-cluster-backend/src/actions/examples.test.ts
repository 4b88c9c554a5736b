import { parse } from 'yaml';
import { ActionHarness } from './__testUtils__/ActionHarness';
import { allExamples } from './examples';

describe('the documented actions', () => {
  it('run their examples in order', async () => {
    const harness = new ActionHarness();
    const controller = setInterval(() => harness.settle(), 20);
    const phases = [];
    try {
      for (const { example } of allExamples) {
        const [{ action, input }] = parse(example).steps;
        phases.push((await harness.run(action, input)).phase);
      }
    } finally {
      clearInterval(controller);
    }
    expect(phases.join(' ')).toBe(
      'Ready Provisioning Ready Ready Ready Deleting Deleted',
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
