import { mockServices } from '@backstage/backend-test-utils';
import type { SignalsService } from '@backstage/plugin-signals-node';
import { testCluster } from '../../__testUtils__/testCluster';
import type { Host, HostListener } from '../../hosts/Host';
import { ClusterSignals } from './ClusterSignals';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function following(publish: SignalsService['publish']) {
  const logger = mockServices.logger.mock();
  const clusters = { hasListed: true };
  let listener: HostListener;
  const subscribe = (given: HostListener) => {
    listener = given;
  };
  new ClusterSignals({ publish }, logger, new AbortController().signal).follow({
    clusters,
    subscribe,
  } as Host);
  return {
    logger,
    clusters,
    change: () => listener.onClusterChange(undefined, testCluster()),
  };
}

it('tells the fleet and the cluster of changes, twice for a burst, with no data', async () => {
  const sent: unknown[] = [];
  const { clusters, change } = following(async signal => {
    sent.push(signal);
  });
  clusters.hasListed = false;
  change();
  await jest.advanceTimersByTimeAsync(5_000);
  expect(sent).toEqual([]);

  clusters.hasListed = true;
  Array.from({ length: 50 }, change);
  await jest.advanceTimersByTimeAsync(5_000);
  const pair = ['edge-cluster:fleet', 'edge-cluster:cluster:store-042'].map(
    channel => ({
      recipients: { type: 'broadcast' },
      channel,
      message: { part: 'cluster' },
    }),
  );
  expect(sent).toEqual([...pair, ...pair]);
});

it('warns once of many signals that fail', async () => {
  const { logger, change } = following(() => Promise.reject(new Error('down')));
  Array.from({ length: 50 }, change);
  await jest.advanceTimersByTimeAsync(5_000);
  expect(logger.warn.mock.calls).toEqual([[expect.stringContaining('down')]]);
});
