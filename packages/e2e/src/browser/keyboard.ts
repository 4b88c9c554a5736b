import type { Locator } from 'playwright-core';

const MOST_PRESSES = 100;

export function hasFocus(target: Locator): Promise<boolean> {
  return target.evaluate(element => element.matches(':focus'));
}

/** Presses Tab until the target has the focus. */
export async function tabTo(target: Locator): Promise<void> {
  for (let presses = 0; !(await hasFocus(target)); presses++) {
    if (presses === MOST_PRESSES) {
      throw new Error(`The Tab key does not reach ${target}`);
    }
    await target.page().keyboard.press('Tab');
  }
}
