import { CLUSTER_TIMEOUT_MS, guest, uniqueName } from '../harness';
import type { Portal } from './Portal';
import { withPortal } from './withPortal';

async function addValue(
  portal: Portal,
  key: string,
  type: string,
  value: string,
) {
  const { page } = portal;
  const values = page.locator('#root_addons_0_values__title').locator('..');
  await values.getByRole('button', { name: 'Add Item' }).click();
  await values.getByRole('textbox', { name: 'newKey Key' }).fill(key);
  await page.keyboard.press('Tab');
  await page.locator(`#root_addons_0_values_${key}__anyof_select`).click();
  await page.getByRole('option', { name: type }).click();
  await page.locator(`input#root_addons_0_values_${key}`).fill(value);
}

it("the form takes autoscaling and an add-on's values, and the overview shows both", () =>
  withPortal('dark', async portal => {
    const { page } = portal;
    const name = uniqueName();
    await portal.openTemplate('Edge cluster');
    await page.getByRole('textbox', { name: 'Name' }).fill(name);
    await page.getByRole('textbox', { name: 'Owner' }).click();
    await page.getByRole('option', { name: 'guests' }).click();
    await portal.button('Next').click();
    await page.getByLabel('Fewest workers').fill('0');
    await page.getByLabel('Most workers').fill('1');
    await portal.button('Add Item').first().click();
    await page.getByLabel('Add-on name').fill('hello');
    await addValue(portal, 'message', 'Text', '42');
    await addValue(portal, 'replicas', 'Number', '2');
    await portal.screenshot('addon-form');
    await portal.button('Review').click();
    await portal.button('Create').waitFor();
    await portal.screenshot('addon-review');
    await portal.button('Create').click();
    await portal
      .button('Open the cluster')
      .click({ timeout: CLUSTER_TIMEOUT_MS });

    const { workers, addons } = await guest.getCluster(name);
    expect(workers).toEqual({ autoscale: { min: 0, max: 1 } });
    expect(addons).toEqual([
      { name: 'hello', values: { message: '42', replicas: 2 } },
    ]);
    await page.getByText('Autoscales, 0 to 1').waitFor();
    await page
      .getByRole('list', { name: 'Add-ons' })
      .getByText(/^Installed/)
      .waitFor();
    await portal.screenshot('addon-overview');
  }));
