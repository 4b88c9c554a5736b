import { CLUSTER_STAGES } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  CLUSTER_TIMEOUT_MS,
  findCluster,
  findEntity,
  guest,
  GUESTS,
  isOnHost,
  namespacesOf,
  uniqueName,
  volumesOf,
} from '../harness';
import { downloadKubeconfig, expectRow, fillCreateForm } from './clusterPage';
import type { Portal } from './Portal';
import { withPortal } from './withPortal';
import {
  deployWeb,
  fetchWebFromInside,
  writeToClaim,
} from '../harness/workload';

async function remove(portal: Portal, name: string) {
  const { page } = portal;
  await portal.openTemplate('Delete a cluster');
  const picker = page.getByRole('combobox', { name: 'Name' });
  await picker.fill(`${name}x`);
  await portal.button('Review').click();
  await page.getByText('There is no cluster of this name.').first().waitFor();
  await picker.fill(name);
  await portal.screenshot('delete-form');
  await portal.button('Review').click();
  await portal.button('Delete').click();
  await page
    .getByText(`Cluster ${name} is gone.`, { exact: true })
    .waitFor({ timeout: CLUSTER_TIMEOUT_MS });
  await portal.screenshot('delete-task');
}

it.each([
  ['k3s', 'light'],
  ['kubernetes', 'dark'],
] as const)(
  'a new user creates, uses and deletes a cluster of distribution %s, in the %s theme',
  (distribution, theme) =>
    withPortal(theme, async portal => {
      const { page } = portal;
      const name = uniqueName('store');

      await portal.openTemplate('Edge cluster');
      await fillCreateForm(portal, name, distribution);
      const link = page.getByRole('button', { name: 'Open the cluster' });
      await link.waitFor({ timeout: CLUSTER_TIMEOUT_MS });
      await portal.screenshot('create-task');
      const log = await portal.taskLog();
      for (const { title } of CLUSTER_STAGES) {
        expect(log).toMatch(new RegExp(`${title}: done \\(\\d+\\.\\d s\\)`));
      }
      const cluster = await guest.getCluster(name);
      expect(cluster).toMatchObject({ owner: GUESTS, distribution });

      await link.click();
      await page.waitForURL(`/catalog/default/resource/${name}`);
      await page.getByRole('status').getByText('Ready').waitFor();
      await page.getByText(String(cluster.status.endpoint)).waitFor();
      await portal.screenshot('overview');
      await expectRow(portal, 'Nodes', { Status: 'Ready', Type: 'Worker' });

      await portal.openTab('Kubeconfig');
      const kubectl = await downloadKubeconfig(portal, name);
      await portal.screenshot('kubeconfig');
      const greeting = `hello-from-${name}`;
      const [written] = await Promise.all([
        writeToClaim(kubectl, greeting),
        deployWeb(kubectl, greeting),
      ]);
      expect(written).toBe(greeting);
      expect(await fetchWebFromInside(kubectl)).toBe(`${greeting}\n`);
      expect(await kubectl(['logs', 'deployment/web'])).toBe(`${greeting}\n`);

      const read = (...args: string[]) => kubectl(['get', ...args]);
      await expectRow(portal, 'Pods', {
        Name: await read(
          'pods',
          '--selector=app=web',
          '--output=jsonpath={.items[0].metadata.name}',
        ),
        Namespace: 'default',
        Status: 'Running',
        Ready: '1/1',
        Restarts: '0',
      });
      await expectRow(portal, 'Services', {
        Name: 'web',
        Namespace: 'default',
        'Cluster IP': await read(
          'service/web',
          '--output=jsonpath={.spec.clusterIP}',
        ),
      });

      await page.getByRole('link', { name: 'Catalog' }).first().click();
      await page.getByRole('link', { name }).waitFor();
      await portal.screenshot('catalog');

      const { namespace } = cluster.status;
      expect(await namespacesOf(name)).toEqual([namespace]);
      expect(await volumesOf(namespace)).not.toEqual([]);
      await remove(portal, name);
      expect(await findCluster(name)).toBeUndefined();
      expect(await isOnHost(name)).toBe(false);
      expect(await namespacesOf(name)).toEqual([]);
      expect(await volumesOf(namespace)).toEqual([]);
      expect(await findEntity(name)).toBeUndefined();
    }),
);
