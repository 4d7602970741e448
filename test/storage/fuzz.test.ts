import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_REPORT_OPTIONS } from '../../src/model/report-options.ts';
import { render } from '../../src/reports/text.ts';
import { SectionReader, SectionWriter } from '../../src/storage/container.ts';
import { decodeReport } from '../../src/storage/decode.ts';
import { fuzz, fuzzTimeout } from '../support/fuzz.ts';

const file = readFileSync(join(import.meta.dirname, 'fixtures/1/c.hotasm'));

async function openAndDraw(bytes) {
  const report = await decodeReport('fuzzed', bytes);
  render(report, DEFAULT_REPORT_OPTIONS);
  return report.profiles.map((profile) => profile.stacks);
}

test('a damaged file is refused', { timeout: fuzzTimeout }, async () => {
  expect((await fuzz([file], openAndDraw)).refused).toBeGreaterThan(0);
});

// Checksums stop nearly all damage, so this changes the sections' content and packs them anew.
test('damaged content under right checksums is opened or refused', { timeout: fuzzTimeout }, async () => {
  const reader = new SectionReader('whole', file);
  const sections = Array.from({ length: reader.count }, (_, index) => reader.read(index));
  let turn = 0;
  const outcome = await fuzz(sections, async (mutated) => {
    const writer = new SectionWriter();
    for (const [index, section] of sections.entries()) writer.add(index === turn % sections.length ? mutated : section);
    turn++;
    return openAndDraw(await writer.finish());
  });
  expect(Math.min(outcome.accepted, outcome.refused)).toBeGreaterThan(0);
});
