import type { Caller } from '../harness';
import { Portal, type Theme } from './Portal';

/** Runs a test as a signed-in user, by default the guest. Any fault of a page fails it. */
export async function withPortal(
  theme: Theme,
  test: (portal: Portal) => Promise<void>,
  user?: Caller,
): Promise<void> {
  const portal = await Portal.launch(theme);
  try {
    await portal.signIn(user);
    await test(portal);
  } catch (error) {
    const text = await portal.page.innerText('body').catch(() => '');
    const seen = [portal.page.url(), ...portal.faults, text].join('\n');
    throw new Error(`The test failed on this page: ${seen}`, { cause: error });
  } finally {
    await portal.close();
  }
  expect(portal.faults).toEqual([]);
}
