import { mockServices } from '@backstage/backend-test-utils';
import type { JsonObject } from '@backstage/types';
import { ClusterParts, testCluster } from '../../../__testUtils__/testCluster';
import {
  TEST_BACKUPS,
  testSettings,
} from '../../../__testUtils__/testSettings';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import { mergePatch } from '../../../util/json';
import { ClusterRuntime } from '../../../engine/ClusterRuntime';
import { enforceExpiry } from './enforceExpiry';

const DAY_MS = 86_400_000;
const EXPIRY = '2027-02-01T00:00:00.000Z';
const A_DAY_LATER = '2027-02-02T00:00:00.000Z';

/** An expired cluster in a Backstage whose notifications fail. */
function expired({ spec, status }: ClusterParts = {}, config?: JsonObject) {
  const state = {
    isDeleted: false,
    cluster: testCluster({
      spec: { expiresAt: EXPIRY, ...spec },
      status: { apiFirstUpAt: '2027-01-01T00:00Z', conditions: [], ...status },
    }),
  };
  const context = {
    settings: testSettings(config),
    auditor: mockServices.auditor.mock({
      createEvent: async () => ({ success: jest.fn(), fail: jest.fn() }),
    }),
    notifications: { send: () => Promise.reject(new Error('not installed')) },
    host: {
      config: {},
      logger: mockServices.logger.mock(),
      clusterPath: String,
      clusters: { observe: () => {} },
      client: {
        create: async () => {},
        delete: async () => (state.isDeleted = true),
        patch: async (_path: string, patch: object) =>
          (state.cluster = mergePatch(state.cluster, patch) as EdgeCluster),
      },
    },
  };
  const enforceAfter = async (ms: number) => {
    jest.setSystemTime(Date.parse(EXPIRY) + ms);
    await enforceExpiry({
      ...context,
      writer: { cluster: state.cluster },
      runtime: new ClusterRuntime(() => {}),
    } as never);
    return state;
  };
  return { state, enforceAfter };
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

describe('an expired cluster with no backup to come, whose owners were never warned', () => {
  it('sleeps for the time of a warning, once, and is then deleted', async () => {
    const { enforceAfter } = expired();
    expect(await enforceAfter(0)).toMatchObject({
      isDeleted: false,
      cluster: { spec: { sleeping: true, expiresAt: A_DAY_LATER } },
    });
    expect((await enforceAfter(DAY_MS - 1)).isDeleted).toBe(false);
    expect((await enforceAfter(DAY_MS)).isDeleted).toBe(true);
  });

  it('has the same time if its former expiresAt is applied again', async () => {
    const { state, enforceAfter } = expired();
    await enforceAfter(0);
    state.cluster.spec.expiresAt = EXPIRY;
    expect((await enforceAfter(DAY_MS - 1)).isDeleted).toBe(false);
    expect((await enforceAfter(DAY_MS)).isDeleted).toBe(true);
  });

  it('gets that time again at an expiry that its owners have set since', async () => {
    const { state, enforceAfter } = expired();
    await enforceAfter(0);
    state.cluster.spec.expiresAt = '2027-02-04T00:00:00.000Z';
    expect((await enforceAfter(3 * DAY_MS)).isDeleted).toBe(false);
  });
});

it.each<[string, ClusterParts, JsonObject?]>([
  ['gets a last backup', {}, { backups: TEST_BACKUPS }],
  ['has no volume', { spec: { storage: { ephemeral: true } } }],
  ['has never been up', { status: { apiFirstUpAt: undefined } }],
  [
    'has warned its owners',
    { status: { expiryNotice: { expiresAt: EXPIRY, kind: 'Warning' } } },
  ],
])(
  'deletes an expired cluster at once if it %s',
  async (_, parts, config = {}) => {
    expect((await expired(parts, config).enforceAfter(0)).isDeleted).toBe(true);
  },
);
