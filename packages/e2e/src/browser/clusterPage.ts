import { readFileSync } from 'node:fs';
import type { Locator } from 'playwright-core';
import {
  CLUSTER_TIMEOUT_MS,
  eventually,
  findEntity,
  kubectlWith,
  type Kubectl,
} from '../harness';
import type { Portal } from './Portal';

export const PATIENTLY = { timeout: CLUSTER_TIMEOUT_MS };

export function see({ page }: Portal, text: string | RegExp): Promise<void> {
  return page.getByText(text).first().waitFor(PATIENTLY);
}

export function seePhase({ page }: Portal, phase: string): Promise<void> {
  return page
    .getByRole('status')
    .getByText(phase, { exact: true })
    .waitFor(PATIENTLY);
}

export async function openCluster(
  { page }: Portal,
  name: string,
): Promise<void> {
  await eventually(async () => expect(await findEntity(name)).toBeDefined());
  await page.goto(`/catalog/default/resource/${name}`);
}

/** Waits for the tab's own card, so that the previous tab's heading cannot pass the check. */
export async function expectState(
  portal: Portal,
  tab: string,
  title: string,
): Promise<void> {
  const { page } = portal;
  await portal.openTab(tab);
  await page.getByRole('heading', { name: tab, exact: true }).waitFor();
  await page.getByRole('heading', { name: title }).waitFor();
  expect(await page.getByRole('table').count()).toBe(0);
}

export async function expectRow(
  portal: Portal,
  tab: string,
  row: object,
): Promise<void> {
  await portal.openTab(tab);
  await eventually(async () =>
    expect(await portal.rows(tab)).toContainEqual(expect.objectContaining(row)),
  );
  await portal.screenshot(tab.toLowerCase());
}

/** Ticks the box under the losses that a dialog lists, once they include this one. */
export async function acceptLoss(dialog: Locator, loss: string): Promise<void> {
  await dialog
    .getByRole('list', { name: 'Losses' })
    .getByText(loss)
    .first()
    .waitFor();
  await dialog.getByLabel('I accept these losses').check();
}

/** Downloads what the Kubeconfig tab is set to. */
export async function downloadKubeconfig(
  portal: Portal,
  name: string,
): Promise<Kubectl> {
  const [file] = await Promise.all([
    portal.page.waitForEvent('download'),
    portal.button('Download').click(),
  ]);
  const role = await portal.page
    .getByRole('combobox', { name: 'Role' })
    .inputValue();
  expect(file.suggestedFilename()).toBe(
    role === 'admin' ? `${name}.kubeconfig` : `${name}.${role}.kubeconfig`,
  );
  return kubectlWith(readFileSync(await file.path(), 'utf8'));
}

/** Asks for a cluster with its own nodes, which gives the guests one worker. */
export async function fillCreateForm(
  portal: Portal,
  name: string,
  distribution: string,
): Promise<void> {
  const { page } = portal;
  await page.getByRole('textbox', { name: 'Name' }).fill(name);
  await page.getByRole('textbox', { name: 'Owner' }).click();
  await page.getByRole('option', { name: 'guests' }).click();
  if (distribution !== 'k3s') {
    await page.getByRole('button', { name: 'k3s' }).click();
    await page.getByRole('option', { name: distribution }).click();
  }
  await portal.screenshot('create-form');
  await portal.button('Next').click();
  await portal.button('Review').waitFor();
  await portal.screenshot('create-options');
  await page.getByLabel('Where pods run').selectOption('false');
  await portal.button('Review').click();
  await portal.button('Create').waitFor();
  await portal.screenshot('create-review');
  await portal.button('Create').click();
}
