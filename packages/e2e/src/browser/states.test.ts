import {
  CLUSTER_TIMEOUT_MS,
  createCluster,
  eventually,
  uniqueName,
  withPodsHeld,
} from '../harness';
import { expectState, openCluster } from './clusterPage';
import { withPortal } from './withPortal';

it('says that a cluster is still provisioning, and fills in once it is up', () =>
  withPortal('light', async portal => {
    const { page } = portal;
    const name = uniqueName();

    await withPodsHeld(name, async () => {
      await createCluster({ name });
      await openCluster(portal, name);
      await page.getByRole('status').getByText('Provisioning').waitFor();
      await page
        .getByRole('list', { name: 'Stages' })
        .locator('[aria-current=step]', { hasText: 'Datastore' })
        .waitFor();
      await portal.screenshot('provisioning-overview');
      for (const tab of ['Kubeconfig', 'Nodes', 'Pods', 'Services']) {
        await expectState(portal, tab, 'The cluster is still provisioning');
      }
      await portal.screenshot('provisioning');
    });

    await eventually(
      async () =>
        expect(await portal.rows('Services')).toContainEqual(
          expect.objectContaining({ Name: 'kubernetes' }),
        ),
      { timeoutMs: CLUSTER_TIMEOUT_MS },
    );
    await portal.checkFit('services');
    await expectState(portal, 'Nodes', 'No nodes');
    await portal.screenshot('empty');
  }));
