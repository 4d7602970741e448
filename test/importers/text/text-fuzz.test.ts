import { expect, test } from 'vitest';
import { importText } from '../../../src/importers/text.ts';
import { DEFAULT_REPORT_OPTIONS } from '../../../src/model/report-options.ts';
import { FORMATS } from '../../../src/reports/index.ts';
import { fuzz, fuzzTimeout } from '../../support/fuzz.ts';
import { fixture, inputOf } from './support.ts';

const formats = ['json', 'perfasm', 'folded', 'speedscope', 'pprof', 'perf'];
const renderers = await Promise.all(formats.map((name) => FORMATS[name].report()));

test.each([
  ['perf annotate', ['stdio', 'stdio2', 'stdio2-intel', 'stdio2-group-n', 'stdio2-raw', 'stdio-l', 'tui', 'tui-saved']],
  ['perfasm', ['jmh', 'jmh-no-hsdis']],
])('damaged %s text gives a profile that can be reported, or a message', { timeout: fuzzTimeout }, async (_, names) => {
  const samples = names.map(fixture).flatMap((text) => [Buffer.from(text), Buffer.from(text.replace(/\s+/g, ' '))]);
  const { accepted } = await fuzz(samples, (bytes) => {
    const report = importText(inputOf(bytes));
    for (const { render } of renderers) render(report, DEFAULT_REPORT_OPTIONS);
    const rows = report.profiles.flatMap(({ functions }) =>
      functions.flatMap((func) => func.listing?.instructions ?? []),
    );
    expect(rows.flatMap(({ offset, shares }) => [offset, ...shares.flatMap(Object.values)])).not.toContain(Number.NaN);
  });
  expect(accepted).toBeGreaterThan(0);
});
