import type { Locator } from 'playwright-core';
import { press } from './controls';
import type { Portal } from './Portal';
import { withPortal } from './withPortal';

/** Fills in an open dialog. */
type Fill = (dialog: Locator) => Promise<unknown>;

/** A portal in each theme, kept on the same page. Switching the theme of one would close its dialog. */
export class BothThemes {
  constructor(readonly light: Portal, readonly dark: Portal) {}

  async each(step: (portal: Portal) => Promise<unknown>): Promise<void> {
    await Promise.all([step(this.light), step(this.dark)]);
  }

  /** Inspects the page once `reach` has got there. Sideways scrolling is a fault too. */
  look(
    name: string,
    reach: (portal: Portal) => Promise<unknown>,
  ): Promise<void> {
    return this.each(async portal => {
      await reach(portal);
      await portal.inspect(name);
      await portal.checkFit(name);
    });
  }

  /** Opens a dialog by its button, and inspects it. It stays open in the light portal. */
  async openDialog(
    name: string,
    button: string,
    fill?: Fill,
  ): Promise<Locator> {
    await this.look(`${name}-dialog`, async portal => {
      const dialog = portal.page.getByRole('dialog');
      await press(portal, button);
      await dialog.waitFor();
      await fill?.(dialog);
    });
    await this.dark.closeDialog();
    return this.light.page.getByRole('dialog');
  }

  /** As `openDialog`, and then sends it. */
  async sendDialog(name: string, button: string, fill?: Fill): Promise<void> {
    const dialog = await this.openDialog(name, button, fill);
    await dialog.locator('[type=submit]').click();
    await dialog.waitFor({ state: 'detached' });
  }
}

export function withBothThemes(
  test: (both: BothThemes) => Promise<void>,
): Promise<void> {
  return withPortal('light', light =>
    withPortal('dark', dark => test(new BothThemes(light, dark))),
  );
}
