import { recall, remember } from '../backups/tenantData';
import {
  createReadyCluster,
  kubectlFor,
  waitForPhase,
  waitUntilGone,
} from '../harness';
import { openCluster, PATIENTLY, see } from './clusterPage';
import { press } from './controls';
import { withPortal } from './withPortal';

it('a cluster that was deleted in the portal comes back from the fleet page, with its data', async () => {
  const { name } = await createReadyCluster({ distribution: 'kubernetes' });
  await remember(await kubectlFor(name), 'prices');

  await withPortal('dark', async portal => {
    const { page } = portal;
    const dialog = page.getByRole('dialog');
    await openCluster(portal, name);
    await press(portal, 'Delete');
    await dialog.getByRole('status').getByText(/kept/).waitFor();
    await dialog.getByLabel('Cluster name').fill(name);
    await portal.inspect('delete-with-backup');
    await dialog.locator('[type=submit]').click();
    await waitUntilGone(name);

    await page.goto('/edge-clusters');
    const bringBack = portal.button(`Bring back ${name}`);
    await bringBack.waitFor(PATIENTLY);
    await portal.inspect('deleted-clusters');
    await portal.checkFit('deleted-clusters');
    await bringBack.click();
    await see(portal, `${name} is coming back`);
  });

  await waitForPhase(name, 'Ready');
  expect(await recall(await kubectlFor(name))).toEqual(['prices']);
});
