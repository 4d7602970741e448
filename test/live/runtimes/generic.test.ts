import { readdirSync, renameSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { hotasmJson, scratchFolder } from '../../support/cli.ts';
import { perfRecord, shareOf } from '../../support/oracles.ts';
import { compiledC } from '../../support/programs.ts';
import { testWith } from '../../support/toolchains.ts';
import { hottest, record } from './support.ts';

const toyJit = (mode: string) => [compiledC('jit/toy-jit.c'), mode, '800'];

function expectShares(profile, expected) {
  for (const [name, percent] of Object.entries(expected)) {
    expect(Math.abs(shareOf(profile, new RegExp(`^${name}$`)) - percent), name).toBeLessThan(percent ? 10 : 0.01);
  }
}

async function recordWithMap(mode: string) {
  const { profile, stderr } = await record(toyJit(mode));
  const map = `/tmp/perf-${/ready (\d+)/.exec(stderr)[1]}.map`;
  onTestFinished(() => rmSync(map));
  return profile;
}

for (const mode of ['dump', 'bare']) {
  testWith(['gcc'])(`a ${mode} jitdump names a reused address by time, and code whose record is late`, async () => {
    const { profile, left } = await record(toyJit(mode));
    expectShares(profile, { first: 25, second: 50, late: 25 });
    expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
    expect(hottest(profile, 'second').instructions.map(({ scopes }) => scopes[0].line)).toEqual([7, 8, 8, 8]);
    expect(left).toEqual([expect.stringMatching(/^jit-\d+\.dump$/)]);
  });
}

testWith(['gcc'])('a perf map that is flushed only at exit names the code', async () => {
  const profile = await recordWithMap('map');
  expectShares(profile, { first: 25, second: 50, late: 25 });
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
});

testWith(['gcc'])('an address that a perf map gives twice gets neither name', async () => {
  const profile = await recordWithMap('reused-map');
  expectShares(profile, { first: 0, second: 0, late: 25 });
  expect(profile.notes.join()).toContain('a perf map has no times');
});

testWith(['gcc', 'perf'])('perf.data finds its jitdump, also moved, cut short or on another clock', async () => {
  const [folder, elsewhere] = [scratchFolder(), scratchFolder()];
  const report = async (where) => (await hotasmJson(['report', join(where, 'perf.data')])).profiles[0];
  perfRecord(folder, toyJit('dump'));
  expectShares(await report(folder), { first: 25, second: 50, late: 25 });

  const dump = readdirSync(folder).find((name) => name.endsWith('.dump'));
  renameSync(join(folder, 'perf.data'), join(elsewhere, 'perf.data'));
  renameSync(join(folder, dump), join(folder, 'aside'));
  expect((await report(elsewhere)).notes.join()).toContain(`${dump} could not be read`);

  renameSync(join(folder, 'aside'), join(elsewhere, dump));
  truncateSync(join(elsewhere, dump), statSync(join(elsewhere, dump)).size - 5);
  const cut = await report(elsewhere);
  expectShares(cut, { first: 25, second: 50, late: 0 });
  expect(cut.notes.join()).toContain('is cut short');

  perfRecord(folder, toyJit('dump'), { args: ['-e', 'cpu-clock'] });
  const untimed = await report(folder);
  expectShares(untimed, { first: 0, second: 0, late: 25 });
  expect(untimed.notes.join()).toContain('CLOCK_MONOTONIC');
});
