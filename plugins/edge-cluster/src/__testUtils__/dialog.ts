import { fireEvent, screen, within } from '@testing-library/react';
import { poll } from './renderView';

/** Presses a button by its label or its text. Unlike a query by role, this is quick on a large page. */
export async function press(name: string): Promise<void> {
  fireEvent.click(
    screen.queryByLabelText(name, { selector: 'button' }) ??
      screen.getByText(name, { selector: 'button > span' }),
  );
  await poll(0);
}

export function dialog(): HTMLElement {
  return screen.getByRole('dialog', { hidden: true });
}

export function isDialogOpen(): boolean {
  return screen.queryByRole('dialog', { hidden: true }) !== null;
}

export function field(label: string, parent = dialog()): HTMLElement {
  return within(parent).getByLabelText(label, {
    selector: 'input, select, textarea',
  });
}

export function fill(label: string, value: string, parent = dialog()): void {
  fireEvent.change(field(label, parent), { target: { value } });
}

export function submitButton(): HTMLElement {
  return dialog().querySelector('[type=submit]') as HTMLElement;
}

export async function submit(): Promise<void> {
  fireEvent.click(submitButton());
  await poll(0);
}

export async function acceptAndSubmit(): Promise<void> {
  fireEvent.click(field('I accept these losses'));
  await submit();
}

/** Types the name that a destructive dialog asks for, and sends it. */
export async function confirmAndSubmit(): Promise<void> {
  fill('Cluster name', 'store-042');
  await submit();
}
