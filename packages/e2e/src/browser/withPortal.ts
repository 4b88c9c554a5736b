import { Portal, type Theme } from './Portal';

/** Runs a test as the signed-in guest. Any fault of a page fails it. */
export async function withPortal(
  theme: Theme,
  test: (portal: Portal) => Promise<void>,
): Promise<void> {
  const portal = await Portal.launch(theme);
  try {
    await portal.signIn();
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
