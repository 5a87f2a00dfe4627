import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Browser, chromium, Page } from 'playwright-core';
import { file } from '../input/files/scratch';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
  .find(existsSync);
const skipped = !executablePath && !process.env.CI;
if (skipped) process.stderr.write('\nSKIPPED: the browser tests of the HTML report need chromium on PATH.\n\n');

/** Tests that each get a new tab, and fail on an error in it, a console message or a request. */
export function describeInChromium(title: string, define: (open: (html: string) => Promise<Page>) => void): void {
  (skipped ? describe.skip : describe)(`in Chromium, ${title}`, () => {
    jest.setTimeout(120_000);
    let browser: Browser;
    let mishaps: string[];

    beforeAll(async () => {
      if (!executablePath) throw new Error('CI has to run these tests: put chromium on PATH.');
      browser = await chromium.launch({ executablePath });
      await browser.newContext();
    });
    beforeEach(() => {
      mishaps = [];
    });
    afterEach(async () => {
      await Promise.all(
        browser
          .contexts()[0]
          .pages()
          .map((page) => page.close()),
      );
      expect(mishaps).toEqual([]);
    });
    afterAll(() => browser?.close());

    define(async (html) => {
      const page = await browser.contexts()[0].newPage();
      page.setDefaultTimeout(100_000);
      page.on('pageerror', (error) => mishaps.push(error.message));
      page.on('console', (message) => mishaps.push(message.text()));
      page.on('request', (request) => request.isNavigationRequest() || mishaps.push(request.url()));
      await page.goto(pathToFileURL(file(html, 'report.html')).href);
      return page;
    });
  });
}

/** What a reader sees in the first match, on one line. */
export async function textOf(page: Page, selector: string): Promise<string> {
  return (await page.locator(selector).first().innerText()).replace(/\s+/g, ' ').trim();
}

/** The elements, outside the grids, that are cut off or reach past the window. */
export function overflowing(page: Page): Promise<string[]> {
  return page.evaluate(`[...document.querySelectorAll('body *')]
    .filter((each) => !each.closest('.scroll:not(:has(.wraps))'))
    .filter((each) => each.getBoundingClientRect().right > innerWidth || (each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1))
    .map((each) => each.outerHTML.slice(0, 80))`);
}
