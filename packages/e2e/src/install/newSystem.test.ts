import { fillCreateForm } from '../browser/clusterPage';
import { withPortal } from '../browser/withPortal';
import {
  CLUSTER_TIMEOUT_MS,
  findCluster,
  findEntity,
  namespacesOf,
  uniqueName,
} from '../harness';
import { expectKubeconfigToList, expectReadyWorker } from './steps';

it('creates, uses and deletes a cluster in a fresh app', () =>
  withPortal('light', async portal => {
    const { page } = portal;
    const name = uniqueName('fresh');

    await portal.openTemplate('Edge cluster');
    await fillCreateForm(portal, name, 'k3s');
    await portal
      .button('Open the cluster')
      .click({ timeout: CLUSTER_TIMEOUT_MS });
    await page.waitForURL(`/catalog/default/resource/${name}`);
    await page.getByRole('status').getByText('Ready').waitFor();
    await portal.screenshot('fresh-overview');

    await portal.openTab('Nodes');
    const worker = await expectReadyWorker(portal);
    await portal.openTab('Kubeconfig');
    await expectKubeconfigToList(portal, name, worker);

    await page.getByRole('link', { name: 'Edge clusters' }).click();
    await page.getByRole('table').getByRole('link', { name }).waitFor();
    await portal.screenshot('fresh-fleet');

    expect(await namespacesOf(name)).toHaveLength(1);
    await portal.openTemplate('Delete a cluster');
    await page.getByRole('combobox', { name: 'Name' }).fill(name);
    await portal.button('Review').click();
    await portal.button('Delete').click();
    await page
      .getByText(`Cluster ${name} is gone.`, { exact: true })
      .waitFor({ timeout: CLUSTER_TIMEOUT_MS });
    expect(await findCluster(name)).toBeUndefined();
    expect(await findEntity(name)).toBeUndefined();
    expect(await namespacesOf(name)).toEqual([]);
  }));
