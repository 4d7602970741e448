import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { Ajv } from 'ajv';
import { Profile } from 'pprof-format';
import { describe, expect, test } from 'vitest';
import { render as folded } from '../../src/reports/folded.ts';
import { render as pprof } from '../../src/reports/pprof.ts';
import { render as speedscope } from '../../src/reports/speedscope.ts';
import { fixture, profilesIn } from '../importers/text/support.ts';
import { drawnProfile, drawnStacks, optionsWith, reportOf } from '../support/profiles.ts';

const schema = new URL('../../node_modules/speedscope/dist/release/file-format-schema.json', import.meta.url);
const isSpeedscopeFile = new Ajv({ strict: false }).compile(JSON.parse(readFileSync(schema, 'utf8')));

/** Each reader gives `outer;inner` and its weight in the first event. */
const READERS = {
  folded: (report, options) =>
    folded(report, options)
      .trimEnd()
      .split('\n')
      .map((line) => /^(.*) (\d+)$/.exec(line).slice(1)),
  speedscope: (report, options) => {
    const file = JSON.parse(speedscope(report, options));
    expect(isSpeedscopeFile(file), JSON.stringify(isSpeedscopeFile.errors)).toBe(true);
    const [{ samples, weights, name }] = file.profiles;
    const scale = name.endsWith('percent)') ? 100 : 1;
    return samples.map((stack, at) => [
      stack.map((frame) => file.shared.frames[frame].name).join(';'),
      Math.round(scale * weights[at]),
    ]);
  },
  pprof: (report, options) => {
    const { sample, location, function: functions, stringTable } = Profile.decode(gunzipSync(pprof(report, options)));
    const byId = (items, id) => items.find((item) => item.id === id);
    const nameAt = (id) => stringTable.strings[byId(functions, byId(location, id).line[0].functionId).name];
    return sample.map(({ locationId, value }) => [locationId.map(nameAt).reverse().join(';'), value[0]]);
  },
};

function recorded(name = 'drawn') {
  const functions = [
    { name: 'leaf', percent: 70 },
    { name: 'middle', percent: 30, tier: null },
    { name: 'main', percent: 0, tier: null },
  ];
  return drawnProfile(functions, { name, stacks: drawnStacks({ '2 1 0': 50, '2 1': 30, '2 0': 20 }) });
}

describe.each(Object.keys(READERS))('%s', (format) => {
  const stacksOf = (profile, options = {}) =>
    Object.fromEntries(
      READERS[format](reportOf(profile), optionsWith(options)).map(([stack, weight]) => [stack, Number(weight)]),
    );
  const sumOf = (stacks, part = '') =>
    Object.entries(stacks).reduce((sum, [stack, weight]) => sum + (stack.includes(part) ? weight : 0), 0);

  test('holds the stacks of a recording', () => {
    expect(stacksOf(recorded())).toEqual({
      'main;middle;leaf [tier 1]': 50,
      'main;middle': 30,
      'main;leaf [tier 1]': 20,
    });
  });

  test('--function keeps the stacks that pass through it', () => {
    expect(stacksOf(recorded(), { function: 'middle' })).toEqual({
      'main;middle;leaf [tier 1]': 50,
      'main;middle': 30,
    });
  });

  test('perfasm text gives functions and their instructions, in hundredths of a percent', () => {
    const stacks = stacksOf(profilesIn(fixture('jmh'))[0]);
    expect(stacks['Max.max [c2 level 4];+0x24: cmp edx, eax']).toBe(3000);
    expect([sumOf(stacks, 'Max.max'), sumOf(stacks, 'does not list'), sumOf(stacks)]).toEqual([8000, 200, 10000]);
  });

  test('perf annotate text says that its functions are scaled', () => {
    const stacks = stacksOf(profilesIn(fixture('stdio'))[0]);
    expect(stacks['(each function scaled to 100%);sum;+0x1d: add rcx, 4']).toBe(2542);
    expect(sumOf(stacks, 'scaled')).toBe(sumOf(stacks));
  });
});

test('folded has a root for each benchmark, and no separator inside a name', () => {
  const lines = folded(reportOf(recorded('a;b\nc'), recorded('d')), optionsWith()).split('\n');
  expect(lines).toEqual(expect.arrayContaining(['a:b c;main;middle 30', 'd;main;middle 30']));
});

test('speedscope has a profile for each benchmark and event', () => {
  const { profiles } = JSON.parse(speedscope(reportOf(recorded('a'), ...profilesIn(fixture('jmh'))), optionsWith()));
  expect(profiles.map(({ name, unit }) => `${name.replace(/\(kind.*?\)/, '')} ${unit}`)).toEqual([
    'a (cpu-clock) nanoseconds',
    'Max.max (cycles, percent) none',
    'Max.max (instructions, percent) none',
  ]);
});

test('pprof has a sample type for each event, and a label for each benchmark', () => {
  const { sampleType, sample, stringTable } = Profile.decode(
    gunzipSync(pprof(reportOf(recorded('a'), recorded('b')), optionsWith())),
  );
  const text = (index) => stringTable.strings[index];
  expect(sampleType.map(({ type, unit }) => `${text(type)}/${text(unit)}`)).toEqual([
    'samples/count',
    'cpu-clock/nanoseconds',
  ]);
  expect(sample.map(({ label }) => text(label[0].str)).join('')).toBe('aaabbb');
});
