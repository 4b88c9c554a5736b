import {
  CLUSTER_TIMEOUT_MS,
  createCluster,
  eventually,
  findEntity,
  guest,
  uniqueName,
} from '../harness';
import { noticesOf } from '../lifecycle/notifications';
import { expectState } from './clusterPage';
import { withPortal } from './withPortal';

it('leads from an expiry warning to a sleeping cluster, and follows as it is extended and woken', () =>
  withPortal('light', async portal => {
    const { page } = portal;
    // The longest name, with few places where a line can break.
    const name = uniqueName('w'.repeat(56));
    await createCluster({ name, sleeping: true, ttl: '1d3s' });
    await eventually(async () => {
      expect(await noticesOf('guest', name)).toHaveLength(1);
      expect(await findEntity(name)).toBeDefined();
    });

    await page.getByRole('link', { name: 'Notifications' }).click();
    const warning = page.getByRole('link', {
      name: `The cluster ${name} expires soon`,
    });
    await warning.waitFor();
    await portal.screenshot('notifications');
    await warning.click();

    const countdown = page.getByText(/^This cluster expires in /);
    await countdown.waitFor();
    await page.getByText('Sleeping', { exact: true }).waitFor();
    await portal.screenshot('asleep-overview');
    for (const tab of ['Kubeconfig', 'Nodes', 'Pods', 'Services']) {
      await expectState(portal, tab, 'The cluster is asleep');
    }
    await portal.screenshot('asleep');

    await guest.updateCluster(name, { sleeping: false, ttl: '7d' });

    await page
      .getByRole('cell', { name: 'kubernetes', exact: true })
      .waitFor({ timeout: CLUSTER_TIMEOUT_MS });
    await portal.openTab('Overview');
    await page.getByText(/^Datastore: .+ of 806\.4Mi$/).waitFor();
    await page.getByText(/^Renewal is due /).waitFor();
    expect(await countdown.count()).toBe(0);
    await portal.screenshot('awake-overview');

    await page.goto(`/edge-clusters?q=${name}`);
    await page.getByRole('cell', { name }).waitFor();
    await portal.checkFit('fleet');
  }));
