// Public reports and recordings, which are other people's files and lie beside the repository.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { essenceOf, MANGLINGS, profilesIn } from '../importers/text/support.ts';
import { hotasm, hotasmJson, repository } from '../support/cli.ts';

const shared = join(repository, '../shared');
const corpus = JSON.parse(readFileSync(join(shared, 'corpus/expected.json'), 'utf8'));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const listingsOf = (profiles) => profiles.flatMap(({ functions }) => functions.filter((func) => func.instructions));

/** For each key of expected.json, its value in a JSON report. */
const MEASURES = {
  arch: (profiles) => [...new Set(profiles.map(({ arch }) => arch))].join(),
  profiles: (profiles) => profiles.length,
  functions: (profiles) => listingsOf(profiles).length,
  samples: (profiles) => sum(profiles.flatMap(({ events }) => events.map(({ samples }) => samples))),
  firstFunctionPercent: (profiles) => Number(profiles[0].functions[0].percent.toFixed(2)),
  hottest: (profiles, expected) => {
    const key = 'percentOfTotal' in expected ? 'percentOfTotal' : 'percentOfFunction';
    const rows = listingsOf(profiles).flatMap(({ instructions }) => instructions);
    const row = rows.reduce((most, next) => (next[key] > most[key] ? next : most));
    return { [key]: row[key], mnemonic: row.mnemonic };
  },
};

test.each(corpus.map(({ file, expect }) => [file, expect]))('%s gives its expected values', async (file, expected) => {
  const { profiles } = await hotasmJson(['report', join(shared, 'corpus', file)]);
  expect(profiles.length).toBeGreaterThan(0);
  const measured = Object.entries(expected).map(([key, value]) => [key, MEASURES[key](profiles, value)]);
  expect(Object.fromEntries(measured)).toEqual(expected);
});

const ANNOTATED = { 'dotnet-x64-search': 3, 'dotnet-arm64-interface': 3, 'dotnet-x64-copy': 1, 'dotnet-arm64-enum': 7 };
const reference = (name) => join(shared, 'reference', `${name}.txt`);

describe('the reference reports', () => {
  test.each(Object.entries(ANNOTATED))('%s has %d listings that add up', async (name, count) => {
    const { profiles } = await hotasmJson(['report', reference(name)]);
    const sums = listingsOf(profiles).map(({ instructions }) => sum(instructions.map((row) => row.percentOfFunction)));
    expect(sums).toEqual(Array(count).fill(expect.closeTo(100, 0.5)));
    expect(profiles).toMatchObject([{ notes: [] }]);
  });

  test('hotspot-x64-max has its region and its sources', async () => {
    const [profile] = (await hotasmJson(['report', reference('hotspot-x64-max')])).profiles;
    expect(profile.regions[0]).toMatchObject({ function: 0, first: 0, last: 126, percent: 44.35 });
    expect(profile.functions[0].instructions).toHaveLength(127);
    expect(profile.sources[0]).toMatchObject({ name: 'jvm.dll', percent: 50.58 });
  });

  test.each(['perf', 'perfasm', 'folded', 'speedscope', 'pprof'])('all are written as %s', async (format) => {
    const files = [...Object.keys(ANNOTATED), 'hotspot-x64-max'].map(reference);
    const { code, stderr, bytes } = await hotasm(['report', '--format', format, ...files]);
    expect([code, stderr, bytes.length > 1000]).toEqual([0, '', true]);
  });
});

const texts = [
  ...[...Object.keys(ANNOTATED), 'hotspot-x64-max'].map((name) => `reference/${name}.txt`),
  ...corpus.flatMap(({ file }) => (file.endsWith('.txt') ? `corpus/${file}` : [])),
];

describe.each(texts)('%s', (file) => {
  const text = readFileSync(join(shared, file), 'utf8');
  // Blank columns of several events do not survive every mangling; the profile then has a note that says so.
  const saysSo = ({ notes }) => notes.some((note) => note.startsWith('Spaces were squeezed'));

  test.each(Object.keys(MANGLINGS))('reads the same with %s', (name) => {
    const [intact, mangled] = [profilesIn(text), profilesIn(MANGLINGS[name](text))];
    const comparable = (profiles) => essenceOf(profiles).filter((_, index) => !saysSo(mangled[index]));
    expect(mangled).toHaveLength(intact.length);
    expect(comparable(mangled)).toEqual(comparable(intact));
  });
});
