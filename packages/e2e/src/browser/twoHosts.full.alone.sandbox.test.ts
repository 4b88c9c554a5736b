import {
  createReadyCluster,
  guest,
  hostKubectl,
  waitForPhase,
  withPodsHeld,
} from '../harness';
import {
  addSecondHost,
  SECOND_HOST,
  startSecondHost,
  stopSecondHost,
} from '../support/secondHost';
import { withBothThemes } from './BothThemes';
import { openCluster, see, seePhase } from './clusterPage';

beforeAll(async () => {
  await addSecondHost();
});

it('shows a cluster that loses its server, is moved, and loses its host', async () => {
  const { name, status } = await createReadyCluster({
    distribution: 'kubernetes',
  });
  await withBothThemes(async both => {
    await both.each(portal => openCluster(portal, name));
    await withPodsHeld(name, async () => {
      await hostKubectl([
        ...['delete', 'pod/server-0'],
        `--namespace=${status.namespace}`,
      ]);
      await both.look('degraded-overview', portal =>
        seePhase(portal, 'Degraded'),
      );
      await both.look('degraded-tab', async portal => {
        await portal.openTab('Pods');
        await see(portal, 'cannot be reached');
      });
    });
    await waitForPhase(name, 'Ready');

    await both.each(portal => portal.openTab('Overview'));
    await both.sendDialog('move-form', 'Move');
    await both.look('moving', portal => see(portal, /^A move /));
    await both.look('moved', portal =>
      see(portal, 'A move to second completed'),
    );
    expect((await guest.getCluster(name)).host).toBe(SECOND_HOST);

    await stopSecondHost();
    try {
      await both.look('unknown-overview', async portal => {
        await seePhase(portal, 'Unknown');
        await see(portal, 'Ask the platform team to check the host');
      });
      await both.look('unknown-fleet', async portal => {
        await portal.page.goto(`/edge-clusters?q=${name}`);
        await portal.page.getByRole('table').getByText('Unknown').waitFor();
      });
    } finally {
      await startSecondHost();
    }
  });
});
