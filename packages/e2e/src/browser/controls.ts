import type { Locator } from 'playwright-core';
import type { Portal } from './Portal';

const IN_MENU = [
  'Upgrade',
  'Add-ons',
  'Access',
  'Sleep',
  'Expiry',
  'Protection',
  'Move',
  'Rotate keys',
  'Delete',
];

/** The entity page's header has a menu of the same name. */
export function moreActions({ page }: Portal): Locator {
  return page
    .getByRole('group', { name: 'Controls' })
    .getByRole('button', { name: 'More actions' });
}

/** Presses a button, or picks the control of that name from the overview's menu. */
export async function press(portal: Portal, name: string): Promise<void> {
  if (!IN_MENU.includes(name)) {
    return portal.button(name).click();
  }
  await moreActions(portal).click();
  return portal.page.getByRole('menuitem', { name, exact: true }).click();
}
