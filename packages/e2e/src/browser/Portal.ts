import { join } from 'node:path';
import { derivedSecret } from '@edge-cluster/dev';
import {
  chromium,
  type Browser,
  type Locator,
  type Page,
} from 'playwright-core';
import { type Caller, env, eventually } from '../harness';
import { seriousFindings } from './accessibility';

export type Theme = 'light' | 'dark';

const VIEWPORT = { width: 1280, height: 900 };
const WIDTHS = [390, 768, VIEWPORT.width];
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

// A table picks its layout a frame after it is resized.
const TWO_FRAMES = `new Promise(done =>
  requestAnimationFrame(() => requestAnimationFrame(done)))`;
// The scaffolder's own row of tabs is wider than a phone, so on its pages the form stands for the page.
const TOO_WIDE = `[
  ...[...document.querySelectorAll(location.pathname.startsWith('/create') ? 'form' : 'html')]
    .filter(each => each.offsetLeft + each.scrollWidth > document.documentElement.clientWidth)
    .map(() => 'The page'),
  ...[...document.querySelectorAll(':has(> table)')]
    .filter(each => each.scrollWidth > each.clientWidth)
    .map(each => each.firstElementChild.ariaLabel ?? 'A table'),
]`;

// Without a GPU, a spinner takes much of a core for as long as a test waits.
const NO_ENDLESS_ANIMATIONS = `{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('*, ::before, ::after { animation-iteration-count: 1 !important }');
  document.adoptedStyleSheets.push(sheet);
}`;

function isOutside(url: URL): boolean {
  return (
    /^(http|ws)s?:$/.test(url.protocol) &&
    !LOOPBACK.includes(url.hostname) &&
    !url.hostname.endsWith('.localhost')
  );
}

function launch(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM_PATH;
  if (!executablePath) {
    throw new Error('Run ./dev test browser, or set CHROMIUM_PATH.');
  }
  return chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      // Chromium itself looks up outside hosts at every start.
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost',
    ],
  });
}

/** Backstage in a browser of its own. */
export class Portal {
  readonly page: Page;
  /** Uncaught errors, findings of axe, and requests that would have left this machine. */
  readonly faults: string[] = [];
  readonly #browser: Browser;

  static async launch(colorScheme: Theme): Promise<Portal> {
    const browser = await launch();
    const page = await browser.newPage({
      baseURL: env.appUrl,
      viewport: VIEWPORT,
      locale: 'en-US',
      colorScheme,
    });
    const portal = new Portal(browser, page);
    await page.addInitScript(NO_ENDLESS_ANIMATIONS);
    await page.context().route(isOutside, route => {
      portal.faults.push(`Outside request: ${route.request().url()}`);
      return route.abort();
    });
    return portal;
  }

  private constructor(browser: Browser, page: Page) {
    this.#browser = browser;
    this.page = page;
    page.setDefaultTimeout(60_000);
    page.on('pageerror', error => this.faults.push(`Page error: ${error}`));
    page.on('websocket', socket => {
      if (isOutside(new URL(socket.url()))) {
        this.faults.push(`Outside socket: ${socket.url()}`);
      }
    });
  }

  /** The app's sign-in page knows only the guest, so another user gets the example provider's session in its place. */
  async signIn(user: Caller = 'guest'): Promise<void> {
    if (user !== 'guest') {
      await this.page.route(/\/api\/auth\/guest\/refresh/, async route => {
        const response = await route.fetch({
          url: `${env.backendUrl}/api/auth/example/refresh?user=${user}`,
          headers: {
            ...(await route.request().allHeaders()),
            'Example-Secret': derivedSecret(env.serviceToken, 'example-users'),
          },
        });
        await route.fulfill({ response });
      });
    }
    await this.page.goto('/');
    await this.button('Enter').waitFor();
    await this.screenshot('sign-in');
    await this.button('Enter').click();
    await this.page.getByRole('link', { name: 'Create' }).first().waitFor();
  }

  async openTemplate(title: string): Promise<void> {
    const { page } = this;
    await page
      .getByRole('navigation', { name: 'sidebar nav' })
      .getByRole('link', { name: 'Create' })
      .click();
    const heading = page.getByRole('heading', { name: title, exact: true });
    await heading.waitFor();
    await this.screenshot('templates');
    // The card is the innermost element that holds both the heading and the button.
    await page
      .locator('div')
      .filter({ has: heading })
      .filter({ has: this.button('Choose') })
      .last()
      .getByRole('button', { name: 'Choose' })
      .click();
  }

  async openTab(name: string): Promise<void> {
    await this.page.getByRole('link', { name, exact: true }).click();
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  async closeDialog(): Promise<void> {
    await this.page.keyboard.press('Escape');
    await this.page.getByRole('dialog').waitFor({ state: 'detached' });
  }

  /** A table's rows, each by its columns' titles. */
  async rows(table: string): Promise<Array<Record<string, string>>> {
    const [titles = [], ...rows] = await this.page
      .getByRole('table', { name: table, exact: true })
      .getByRole('row')
      .evaluateAll(elements =>
        elements.map(row => [...row.children].map(cell => cell.textContent)),
      );
    return rows.map(cells =>
      Object.fromEntries(titles.map((title, index) => [title, cells[index]])),
    );
  }

  /** A finished task's log. The viewer draws only the lines in sight, so this scrolls up to the first. */
  async taskLog(): Promise<string> {
    const { page } = this;
    const lines = page.getByText(/^\d{4}-\d\d-\d\dT/).locator('..');
    const seen = new Set<string>();
    await page.getByText('Finished step').hover();
    return eventually(async () => {
      (await lines.allInnerTexts()).forEach(line => seen.add(line));
      await page.mouse.wheel(0, -100);
      const log = [...seen].join('\n');
      if (!log.includes('Beginning step')) {
        throw new Error(`The log's first line is not in sight:\n${log}`);
      }
      return log;
    });
  }

  /** Saves the page at each width, if EDGE_CLUSTER_SCREENSHOTS names a folder. */
  async screenshot(name: string): Promise<void> {
    const { page } = this;
    const dir = process.env.EDGE_CLUSTER_SCREENSHOTS;
    if (!dir) {
      return;
    }
    const theme = await page.getAttribute('body', 'data-theme-mode');
    // A dialog is laid out in the window, not in the page.
    const fullPage = (await page.getByRole('dialog').count()) === 0;
    for (const width of WIDTHS) {
      await this.resize(width);
      const path = join(dir, `${name}-${theme}-${width}.png`);
      await page.screenshot({ path, fullPage, animations: 'disabled' });
    }
  }

  /** Takes screenshots, and records each serious finding of axe as a fault. */
  async inspect(name: string): Promise<void> {
    this.faults.push(
      ...(await seriousFindings(this.page)).map(each => `On ${name}: ${each}`),
    );
    await this.screenshot(name);
  }

  /** A page or a table that scrolls sideways at any of the widths is a fault. */
  async checkFit(name: string): Promise<void> {
    for (const width of WIDTHS) {
      await this.resize(width);
      // A table restacks and the sidebar slides only some frames after a resize.
      await this.page
        .waitForFunction(`${TOO_WIDE}.length === 0`, null, { timeout: 10_000 })
        .catch(() => {});
      for (const each of await this.page.evaluate<string[]>(TOO_WIDE)) {
        this.faults.push(`On ${name}: ${each} is too wide at ${width} px`);
      }
    }
  }

  async resize(width: number): Promise<void> {
    await this.page.setViewportSize({ ...VIEWPORT, width });
    await this.page.evaluate(TWO_FRAMES);
  }

  close(): Promise<void> {
    return this.#browser.close();
  }
}
