import { expect } from 'vitest';
import { compareReports } from '../../src/compare/index.ts';
import { optionsWith, reportOf } from '../support/profiles.ts';
import { COPY, copyProfile, reportNamed } from '../support/samples.ts';
import { browserTest, containing, open, texts } from './browser.ts';

const { render } = await import('../../src/reports/comparison/html.ts');
const htmlOf = (base, next, labels = { base: 'main', new: 'branch' }) =>
  render(compareReports(base, next, { labels }), optionsWith());

const CHECKED = COPY.replace(/ *2% +movzx/, 'cmp r8d, [rdi+8]\n10% jae slow\n2% movzx').replace('64% ', '54% ');

/** Twelve processes whose times differ by up to 1%. */
function side(nsPerOp: number, code: string) {
  const times = Array.from({ length: 12 }, (_, process) => nsPerOp * (1 + ((process * 7) % 12) / 1200));
  return reportOf(...times.map((time) => copyProfile({ nsPerOp: time, code, experiment: 'one' })));
}

browserTest('the summary gives the verdict, plots the ratio and each process, and leads to the diff', async () => {
  const page = await open(htmlOf(side(50, COPY), side(60, CHECKED)));
  await texts(page, '.verdict').toEqual([expect.stringMatching(/^slower.*1\.200×/)]);
  const [point, one] = await Promise.all(
    ['.tone-slower .point', '.zero'].map((mark) => page.locator(mark).boundingBox()),
  );
  expect(point.x).toBeGreaterThan(one.x + 100);
  expect(await page.locator('.process').count()).toBe(24);
  await page.getByRole('link', { name: 'Copy.run', exact: true }).click();
  await texts(page, '.code-view .head').toEqual([expect.stringMatching(/base main.*new branch/)]);
});

browserTest('the diff stands side by side, marks edits without colour, and n goes to them', async () => {
  const page = await open(htmlOf(side(50, COPY), side(60, CHECKED)), { hash: '#view=code' });
  await texts(page, '.half.added .operation').toEqual(['cmp r8d, dword [rdi+8]', 'jae 70']);
  await texts(page, '.half.added .mark').toEqual(['+', '+']);
  const [base, next] = await Promise.all((await page.getByText('movzx').all()).map((cell) => cell.boundingBox()));
  expect([next.y, next.x > base.x + 300]).toEqual([base.y, true]);
  await page.keyboard.press('n');
  await texts(page, '.selected .operation').toEqual(['cmp r8d, dword [rdi+8]']);
  await page.keyboard.press('j');
  await texts(page, '.selected .delta').toEqual([expect.stringMatching(/^\+6\.0\d$/)]);
  await page.keyboard.press('Enter');
  await texts(page, '.selected .operation').toEqual(['xor eax, eax', 'xor eax, eax']);
});

browserTest('a case that only one side has gives a page', async () => {
  const both = copyProfile();
  const page = await open(htmlOf(reportOf(both), reportOf(both, copyProfile({ name: 'Other' }))), { hash: '#case=1' });
  await texts(page, '.verdict').toEqual(['no result in base']);
});

browserTest('a hostile name is text in a comparison', async () => {
  const name = '</script><img src=x onerror=alert(1)>';
  const page = await open(htmlOf(reportNamed(name), reportNamed(name), { base: name, new: name }));
  await texts(page, 'h1').toEqual([name]);
  await page.keyboard.press('2');
  await texts(page, '.code-view .head').toEqual(containing(name));
  expect(await page.locator('img').count()).toBe(0);
});
