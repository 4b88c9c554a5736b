import { openCluster } from '../browser/clusterPage';
import type { Portal } from '../browser/Portal';
import { withPortal } from '../browser/withPortal';
import { createReadyCluster, eventually, kubectlFor } from '../harness';
import { expectKubeconfigToList, expectReadyWorker } from './steps';

let name: string;

beforeAll(async () => {
  ({ name } = await createReadyCluster({ workers: { count: 1 } }));
});

function openTab({ page }: Portal, tab: string) {
  return page.getByRole('tab', { name: tab, exact: true }).click();
}

function expectRow(portal: Portal, table: string, row: object) {
  return eventually(async () =>
    expect(await portal.rows(table)).toContainEqual(
      expect.objectContaining(row),
    ),
  );
}

it('shows the card and every tab in a legacy app', () =>
  withPortal('light', async portal => {
    const { page } = portal;
    await openCluster(portal, name);
    await page.getByRole('status').getByText('Ready').waitFor();
    await portal.screenshot('legacy-overview');

    await openTab(portal, 'Nodes');
    const worker = await expectReadyWorker(portal);
    await portal.screenshot('legacy-nodes');
    await openTab(portal, 'Pods');
    await expectRow(portal, 'Pods', { Namespace: 'kube-system' });

    await openTab(portal, 'Services');
    await expectRow(portal, 'Services', { Name: 'kubernetes' });
    // Without signals, only polling can bring this row.
    const kubectl = await kubectlFor(name);
    await kubectl(['create', 'service', 'clusterip', 'web', '--tcp=80']);
    await expectRow(portal, 'Services', { Name: 'web' });

    await openTab(portal, 'Deployments');
    await page.getByText('No releases').waitFor();
    await openTab(portal, 'Kubeconfig');
    await expectKubeconfigToList(portal, name, worker);
    await openTab(portal, 'Backups');
    await page.getByText('Backups are not set up').waitFor();
  }));

it('shows the fleet page and the form fields in a legacy app', () =>
  withPortal('light', async portal => {
    const { page } = portal;
    await page.goto('/edge-clusters');
    await page.getByRole('table').getByRole('link', { name }).waitFor();
    await portal.screenshot('legacy-fleet');

    await page.getByRole('button', { name: 'Devices', exact: true }).click();
    await expectRow(portal, 'Devices', { Cluster: name });
    await page.goBack();

    await page.getByText('Create cluster').click();
    await page.getByRole('textbox', { name: 'Name' }).fill(name);
    await eventually(async () =>
      expect(await page.innerText('form')).toContain(
        'Another cluster has this name.',
      ),
    );
  }));
