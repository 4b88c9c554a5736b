// The other stages need an API server, and are in the integration tier.
import { testCluster } from '../../../__testUtils__/testCluster';
import type { StepContext } from '../../../engine/Step';
import type { StoredUpgrade } from '../../../model/deviceUpgrades';
import { revocationsAnnotation } from '../../../model/revocations';
import { toUpgradeNode } from './upgradeNodes';
import { advance } from './upgradeStages';

const [OLD, NEW] = ['v1.33.4', 'v1.34.3'];
const upgrade: StoredUpgrade = {
  node: 'till',
  id: 'upgrade1',
  phase: 'Waiting',
  message: '',
  from: OLD,
  to: NEW,
  requestedBy: 'user:default/ada',
  requestedAt: '2027-01-02T00:00:00.000Z',
  since: '2027-01-02T00:00:00.000Z',
};
const node = toUpgradeNode({
  metadata: { name: 'till', resourceVersion: '1' },
  status: {
    nodeInfo: { kubeletVersion: OLD },
    conditions: [{ type: 'Ready', status: 'True' }],
  },
});

function advanceIn(version: string, serversLag: boolean, retiredAt: string) {
  const annotations = revocationsAnnotation({
    nodes: [{ name: 'till', id: 'a', retiredAt }],
    credentials: [],
  });
  const cluster = testCluster({ spec: { version: NEW }, annotations });
  const context = { cluster, status: { version }, outputs: { serversLag } };
  return advance(context as StepContext, upgrade, [node], false);
}

it.each([
  [OLD, false],
  [NEW, true],
])(
  'waits while the servers run %s, or some of them lag: %s',
  async (version, lag) => {
    expect(
      await advanceIn(version, lag, '2027-01-01T00:00:00.000Z'),
    ).toMatchObject({
      phase: 'Waiting',
      message: `Waiting for the cluster's servers to run ${NEW}.`,
    });
  },
);

it('does not hand the upgrade of a retired device to its successor', async () => {
  expect(await advanceIn(NEW, false, '2027-01-03T00:00:00.000Z')).toMatchObject(
    {
      outcome: 'Cancelled',
    },
  );
});
