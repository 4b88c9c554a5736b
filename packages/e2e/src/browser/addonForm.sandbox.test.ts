import { CLUSTER_TIMEOUT_MS, guest, uniqueName } from '../harness';
import { readAsStranger } from '../templates/templates';
import { withPortal } from './withPortal';

it("the form takes autoscaling and an add-on's values, and the overview shows both", () =>
  withPortal('dark', async portal => {
    const { page } = portal;
    const name = uniqueName();
    await portal.openTemplate('Edge cluster');
    await page.getByRole('textbox', { name: 'Name' }).fill(name);
    await page.getByText('This name is available.').waitFor();
    await page.getByRole('textbox', { name: 'Owner' }).click();
    await page.getByRole('option', { name: 'guests' }).click();
    await portal.button('Next').click();
    await page.getByRole('combobox', { name: 'Host' }).selectOption('default');
    await page.getByLabel('Fewest workers').fill('0');
    await page.getByLabel('Most workers').fill('1');
    await page.getByRole('checkbox', { name: 'hello' }).check();
    const values = page.getByRole('group', { name: 'Values of hello' });
    await values.getByLabel('message').fill('Notice: store #42');
    await values.getByLabel('replicas').fill('2');
    await portal.screenshot('addon-form');
    await portal.button('Review').click();
    await portal.button('Create').waitFor();
    await portal.screenshot('addon-review');
    await portal.button('Create').click();
    await page.waitForURL('/create/tasks/*');
    const task = String(page.url().split('/').pop());
    await portal
      .button('Open the cluster')
      .click({ timeout: CLUSTER_TIMEOUT_MS });

    const { workers, addons } = await guest.getCluster(name);
    expect(workers).toEqual({ autoscale: { min: 0, max: 1 } });
    expect(addons).toEqual([
      { name: 'hello', values: { message: 'Notice: store #42', replicas: 2 } },
    ]);
    expect(await readAsStranger(task)).not.toContain('store #42');
    await page.getByText('Autoscales, 0 to 1').waitFor();
    await page
      .getByRole('list', { name: 'Add-ons' })
      .getByText(/^Installed/)
      .waitFor();
    await portal.screenshot('addon-overview');
  }));
