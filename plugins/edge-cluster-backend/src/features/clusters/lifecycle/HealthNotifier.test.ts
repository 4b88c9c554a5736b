import { mockServices } from '@backstage/backend-test-utils';
import { testSettings } from '../../../__testUtils__/testSettings';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import type { Announcers } from '../../../engine/announce';
import { HealthNotifier } from './HealthNotifier';

// Jest's clock does not reach Node's own promised timers.
jest.mock('node:timers/promises', () => ({
  setTimeout: (ms: number) => new Promise(resolve => setTimeout(resolve, ms)),
}));

const DAY_MS = 86_400_000;

function setUp() {
  const send = jest.fn().mockRejectedValue(new Error('It is down'));
  const stop = new AbortController();
  const announcers = {
    host: { logger: mockServices.logger.mock() },
    settings: testSettings(),
    notifications: { send },
  } as unknown as Announcers;
  const notifier = new HealthNotifier(announcers, stop.signal);
  const tell = (name: string, title: string) =>
    notifier.tell(
      {
        metadata: { name, uid: name },
        spec: { owner: 'retail' },
        status: { id: name },
      } as EdgeCluster,
      { title, description: '', topic: 'Cluster health', scope: 'health' },
    );
  const titles = () => send.mock.calls.map(([{ payload }]) => payload.title);
  return { send, stop, tell, titles };
}

describe('HealthNotifier', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());

  it("sends each cluster's newest notice once Backstage is back", async () => {
    const { send, tell, titles } = setUp();
    tell('a', 'a has failed');
    tell('b', 'b has failed');
    await jest.advanceTimersByTimeAsync(60_000);
    tell('a', 'a is ready');
    send.mockReset().mockResolvedValue(undefined);
    await jest.advanceTimersByTimeAsync(DAY_MS);
    expect(titles().sort()).toEqual(['a is ready', 'b has failed']);
  });

  it('backs off, and gives up in the end', async () => {
    const { send, tell } = setUp();
    tell('a', 'a has failed');
    await jest.advanceTimersByTimeAsync(60_000);
    expect(send.mock.calls.length).toBeLessThan(8);
    await jest.advanceTimersByTimeAsync(DAY_MS);
    expect(send).toHaveBeenCalledTimes(22);
  });

  it('stops with its signal', async () => {
    const { send, stop, tell } = setUp();
    tell('a', 'a has failed');
    stop.abort();
    await jest.advanceTimersByTimeAsync(DAY_MS);
    expect(send).toHaveBeenCalledTimes(1);
  });
});
