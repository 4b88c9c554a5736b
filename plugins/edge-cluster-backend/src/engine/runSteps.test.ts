import { mockServices } from '@backstage/backend-test-utils';
import { testCluster } from '../__testUtils__/testCluster';
import { DONE, waiting } from './results';
import { runSteps } from './runSteps';
import { Step, withLearned } from './Step';

const step = (condition: string, fields: Partial<Step> = {}): Step => ({
  condition,
  needs: [],
  run: async () => DONE,
  ...fields,
});
const STARTING = waiting('PodStarting', 'It is starting.');

async function run(...steps: Step[]) {
  const logger = mockServices.logger.mock();
  const context = {
    cluster: testCluster({ status: { version: 'stored', endpoint: 'kept' } }),
    host: { logger },
    metrics: { stepRan() {}, failed() {} },
    signal: new AbortController().signal,
  };
  return { logger, ...(await runSteps(steps, 'Running', context as never)) };
}

it('runs the steps of the mode whose needs are usable', async () => {
  const { results } = await run(
    step('Waits', { run: async () => STARTING }),
    step('Usable', { run: async () => ({ ...STARTING, usable: true }) }),
    step('NotForIt', { appliesTo: () => false, run: async () => STARTING }),
    step('OtherMode', { modes: ['Asleep'] }),
    step('Blocked', { needs: ['Waits'] }),
    step('Independent', { needs: ['Usable', 'NotForIt'] }),
  );
  expect([...results.keys()]).toEqual([
    'Waits',
    'Usable',
    'NotForIt',
    'Independent',
  ]);
});

it('shows a step what the earlier ones have learned, and gives only the changes', async () => {
  const { status } = await run(
    step('First', {
      run: async () => ({
        ...DONE,
        outputs: { dataEpoch: 'one' },
        status: { version: 'new' },
      }),
    }),
    step('Second', {
      run: async ({ outputs, status: { version, endpoint } }) => ({
        ...DONE,
        status: { dataVolume: `${outputs.dataEpoch} ${version} ${endpoint}` },
      }),
    }),
  );
  expect(status).toEqual({ version: 'new', dataVolume: 'one new kept' });
});

it('keeps what a step had learned before it threw, and logs the stack of a bug', async () => {
  const { status, results, logger } = await run(
    step('Throws', {
      run: () =>
        withLearned(
          { status: { isGated: true } },
          Promise.reject(new TypeError('a bug')),
        ),
    }),
    step('Later'),
  );
  expect(status).toEqual({ isGated: true });
  expect([...results.values()]).toMatchObject([{ reason: 'Error' }, DONE]);
  expect(logger.warn).toHaveBeenCalledWith(
    'The step Throws failed: a bug',
    expect.objectContaining({
      stack: expect.stringContaining('runSteps.test.ts'),
    }),
  );
});
