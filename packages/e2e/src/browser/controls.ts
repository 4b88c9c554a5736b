import type { Portal } from './Portal';

const IN_MENU = [
  'Upgrade',
  'Add-ons',
  'Access',
  'Sleep',
  'Expiry',
  'Protection',
  'Move',
  'Delete',
];

/** Presses a button, or picks the control of that name from the overview's menu. */
export async function press(portal: Portal, name: string): Promise<void> {
  if (!IN_MENU.includes(name)) {
    return portal.button(name).click();
  }
  await portal.button('More actions').click();
  return portal.page.getByRole('menuitem', { name, exact: true }).click();
}
