import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { hotasm, hotasmJson, repository, scratchFolder } from '../support/cli.ts';
import { expectValid } from '../support/schema.ts';
import { browserTest, containing, open, texts } from '../viewer/browser.ts';

browserTest('a real run gives valid JSON, and a small page that shows its loop with the source', async () => {
  const cwd = scratchFolder();
  const example = join(repository, 'examples/sum.ts');
  expectValid('report', await hotasmJson(['run', example, '--filter', 'withBranch', '--save', 'sum.hotasm'], { cwd }));
  expect(await hotasm(['report', 'sum.hotasm', '--out', 'sum.html'], { cwd })).toMatchObject({ code: 0 });
  const html = readFileSync(join(cwd, 'sum.html'), 'utf8');
  expect(html.length).toBeLessThan(500_000);

  const page = await open(html);
  await page.getByRole('link', { name: 'Open' }).first().click();
  await texts(page, '.function h1').toEqual(containing('withBranch'));
  await texts(page, '.row .s-source').toContain('if (value >= 128) sum += value;');
  expect(await page.locator('.arrows .back').count()).toBeGreaterThan(0);
});
