// Reports of public files, which are other people's and lie beside the repository.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openReport } from '../../src/importers/index.ts';
import { reportToJson } from '../../src/reports/json.ts';
import { render as markdownOf } from '../../src/reports/markdown.ts';
import { render as textOf } from '../../src/reports/text.ts';
import { hotasm, repository } from '../support/cli.ts';
import { optionsWith } from '../support/profiles.ts';
import { expectValid } from '../support/schema.ts';

const shared = join(repository, '../shared');
const files = ['reference', 'corpus/jmh-perfasm', 'corpus/perf-annotate', 'corpus/perf-data'].flatMap((folder) =>
  readdirSync(join(shared, folder)).flatMap((name) => (/\.(txt|data)$/.test(name) ? join(folder, name) : [])),
);

test('the search report shows the hot tail as well as the loop, and folds the rest', async () => {
  const { stdout } = await hotasm(['report', join(shared, 'reference/dotnet-x64-search.txt')]);
  const region = stdout.split(/^Region /m)[1];
  const [, loop, tail] = region.split(/loop · 31\.\d%|╰─.*\n/);
  const sumOf = (text) => [...text.matchAll(/^ +([\d.]+)% /gm)].reduce((sum, [, share]) => sum + Number(share), 0);
  expect(sumOf(loop)).toBeCloseTo(31.2, 0);
  expect(sumOf(tail)).toBeCloseTo(46.8, 0);
  expect(region.split('\n').length).toBeLessThan(70);
});

test.each(files)('%s gives valid JSON, a comment that fits, and text with no stray value', async (file) => {
  const report = await openReport(join(shared, file));
  expectValid('report', JSON.parse(JSON.stringify(reportToJson(report))));
  expect(markdownOf(report, optionsWith({ all: true })).length).toBeLessThan(65_536);
  expect(textOf(report, optionsWith({ width: 100 }))).not.toMatch(/\b(NaN|undefined|Infinity)\b/);
});
