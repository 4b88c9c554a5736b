import { source, type AxeResults } from 'axe-core';
import type { Page } from 'playwright-core';

// A dialog that fades in has too little contrast.
const ANIMATIONS_ENDED = `Promise.race([
  new Promise(done => setTimeout(done, 2000)),
  Promise.allSettled(document.getAnimations()
  .filter(each => each instanceof CSSTransition)
  .map(each => each.finished))]).then(() => true)`;

// Both are Backstage's own. The scaffolder's tabs name panels that do not exist.
const NOT_OURS = ['nav[aria-label="sidebar nav"]', '.bui-Tab'];

/** What axe finds in the open dialog, or else in the page. */
export async function seriousFindings(page: Page): Promise<string[]> {
  const isInDialog = (await page.getByRole('dialog').count()) > 0;
  const context = isInDialog
    ? { include: ['[role=dialog]'] }
    : { exclude: NOT_OURS };
  await page.evaluate(`if (!window.axe) { ${source} }; true`);
  await page.evaluate(ANIMATIONS_ENDED);
  const { violations } = await page.evaluate<AxeResults>(
    `axe.run(${JSON.stringify(context)}, { resultTypes: ['violations'] })`,
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(
        ({ html, failureSummary }) =>
          `${id} ${html.slice(0, 200)} ${failureSummary}`,
      ),
    );
}
