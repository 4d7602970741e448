import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished, vi } from 'vitest';
import { builtFolder, scratchFolder } from '../support/cli.ts';
import { testWith, tool } from '../support/toolchains.ts';

// Tests import the renderers from the source, where the built viewer does not lie beside them.
vi.mock('../../src/model/built-file.ts', () => ({ builtFile: (name) => join(builtFolder, name) }));

export const browserTest = testWith(['chromium']);

let browser = null;
afterAll(async () => (await browser)?.close(), 60_000);

/** Opens a report as a file. The test fails if the page logs anything, opens a dialog or asks for any other address. */
export async function open(html: string, { hash = '', ...options } = {}) {
  const path = join(scratchFolder(), 'report.html');
  const url = pathToFileURL(path).href;
  writeFileSync(path, html);
  browser ??= chromium.launch({ executablePath: tool('chromium') });
  const page = await (await browser).newPage({ viewport: { width: 1400, height: 800 }, offline: true, ...options });
  const complaints = [];
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.stack));
  page.on('dialog', (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on('request', (request) => request.url().startsWith(url) || complaints.push(`request: ${request.url()}`));
  onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  }, 60_000);
  await page.goto(url + hash);
  await page.waitForSelector('main');
  return page;
}

/** Waits for what the elements say, with white space squeezed: `await texts(page, 'h1').toEqual(['Copy.run'])`. */
export function texts(page, selector: string) {
  const read = async () =>
    (await page.locator(selector).allTextContents()).map((text) => text.replace(/\s+/g, ' ').trim());
  return expect.poll(read, { timeout: 20_000 });
}

export const containing = (text: string) => [expect.stringContaining(text)];
