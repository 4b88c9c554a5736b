import {
  CLUSTER_TIMEOUT_MS,
  createCluster,
  createReadyCluster,
  deleteCluster,
  eventually,
  findEntity,
  PLATFORM,
  uniqueName,
  withPodsHeld,
} from '../harness';
import type { Portal } from './Portal';
import { withPortal } from './withPortal';

async function openCluster({ page }: Portal, name: string) {
  await eventually(async () => expect(await findEntity(name)).toBeDefined());
  await page.goto(`/catalog/default/resource/${name}`);
}

/** Waits for the tab's own card, so that the tab before cannot answer for it. */
async function expectState(portal: Portal, tab: string, title: string) {
  const { page } = portal;
  await portal.openTab(tab);
  await page.getByRole('heading', { name: tab, exact: true }).waitFor();
  await page.getByRole('heading', { name: title }).waitFor();
  expect(await page.getByRole('table').count()).toBe(0);
}

it("shows the guest the card of another team's cluster, and nothing inside it", async () => {
  const { name } = await createReadyCluster({ owner: PLATFORM });
  await withPortal('dark', async portal => {
    const { page } = portal;
    const forbidden = 'You do not have access to this cluster';
    const downloads: string[] = [];
    page.on('download', file => downloads.push(file.suggestedFilename()));

    await openCluster(portal, name);
    await page.getByRole('status').getByText('Ready').waitFor();
    for (const tab of ['Nodes', 'Pods', 'Services']) {
      await expectState(portal, tab, forbidden);
    }
    await portal.screenshot('forbidden');

    await portal.openTab('Kubeconfig');
    await portal.button('Download').click();
    await page.getByRole('heading', { name: forbidden }).waitFor();
    expect(downloads).toEqual([]);
  });
  await deleteCluster(name);
});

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
    await expectState(portal, 'Nodes', 'No nodes');
    await portal.screenshot('empty');
  }));
