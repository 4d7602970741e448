import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchFolder } from '../../support/cli.ts';
import { expectSameShares, perfShares, shareOf } from '../../support/oracles.ts';
import { testWith } from '../../support/toolchains.ts';
import { expectObjdumpBoundaries, hottest, programs, record, running, targetsOf, workload } from './support.ts';

const withDotnet = testWith(['dotnet']);
const DUMPING = { DOTNET_PerfMapEnabled: '2', DOTNET_PerfMapStubGranularity: '2' };

testWith(['dotnet', 'objdump'])('names methods, stubs, helpers and what each call reaches', async () => {
  const { profile, left, saved } = await record(workload('calls', 2.5));
  expect(profile.runtime).toMatch(/^\.NET \d+\.\d+\.\d+$/);
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
  expect(left).toEqual([]);

  const caller = hottest(profile, 'Work.Caller(int[], int)', 'tier 1');
  expect(caller.symbol).toBe('int64 [Workload] Work::Caller(int32[],int32)[OptimizedTier1]');
  expect(targetsOf(caller)).toEqual([
    'Work.Callee(int)',
    'Work.NeverCalled(…)',
    'Internal.Runtime.CompilerHelpers.ThrowHelpers.ThrowIndexOutOfRangeException()',
  ]);
  expect(targetsOf(hottest(profile, 'Work.Allocate(int)', 'tier 1'))).toEqual(
    expect.arrayContaining(['RhpNewPtrArrayFast', 'RhpNewFast', 'JIT_WriteBarrier']),
  );
  expect(hottest(profile, 'RhpNewFast').source).toBe('libcoreclr.so');
  expect(hottest(profile, 'interface resolve stub').source).toBe('stubs');
  expect(profile.sources.map(({ name }) => name)).toEqual(expect.arrayContaining(['tier 0', 'tier 0 instrumented']));

  const constants = hottest(profile, 'Work.Vectors(int[])', 'tier 1').instructions.flatMap(
    ({ constant }) => constant ?? [],
  );
  expect(JSON.stringify(constants)).toContain('0300000005000000070000000b000000');
  const names = ['Work.Caller(int[], int)', 'Work.Vectors(int[])', 'Work.Switch(int[])', 'RhpNewFast'];
  await expectObjdumpBoundaries(saved, names);
});

withDotnet('a long loop runs as OSR code', async () => {
  const { profile } = await record(workload('osr', 0.5));
  expect(hottest(profile, 'Work.LongLoop(double)').tier).toBe('tier 1 OSR');
});

withDotnet('ReadyToRun code is named and listed', async () => {
  const { profile } = await record(workload('library', 1), { env: { DOTNET_TieredCompilation: '0' } });
  const [precompiled] = profile.functions.filter(({ tier }) => tier === 'ReadyToRun');
  expect(precompiled.name).toMatch(/^System\./);
  expect(precompiled.instructions.length).toBeGreaterThan(5);
  expect(profile.sources[0].name).toBe('ReadyToRun');
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
});

testWith(['dotnet', 'perf'])('shares agree with perf report', async () => {
  const folder = scratchFolder();
  // perf finds the code only with W^X off.
  const env = { ...DUMPING, DOTNET_PerfMapJitDumpPath: folder, DOTNET_EnableWriteXorExecute: '0' };
  const oracle = perfShares(workload('shares', 1.5), { folder, env });
  expectSameShares((await record(workload('shares', 1.5))).profile, oracle, [/Heavy/, /Light/], 5);
});

withDotnet('dotnet run is followed through its build into the program', async () => {
  const project = scratchFolder();
  cpSync(join(programs, 'dotnet'), project, { recursive: true });
  const command = ['dotnet', 'run', '--project', project, '--disable-build-servers', '--', 'shares', '1'];
  const { profile, left } = await record(command, { options: ['--frequency', '999'] });
  expect(shareOf(profile, /^Work\.Heavy/)).toBeGreaterThan(1);
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
  expect(left.filter((name) => /jit-|perf-|hotasm|clr-debug|dotnet-diagnostic/.test(name))).toEqual([]);
});

withDotnet('a program that a signal ends leaves no pipe or socket', async () => {
  const { left } = await record(workload('kill', 0), { code: 3 });
  expect(left).toEqual([]);
});

withDotnet('the files that the user asks the runtime for are kept, and no others', async () => {
  for (const [setting, kept] of [
    ['2', /^jit-\d+\.dump$/],
    ['3', /^perf-\d+\.map$/],
  ]) {
    const cwd = scratchFolder();
    const env = { DOTNET_PerfMapEnabled: setting, DOTNET_PerfMapJitDumpPath: cwd };
    const { profile, left } = await record(workload('shares', 0.3), { cwd, env });
    expect(shareOf(profile, /^Work\.Heavy/)).toBeGreaterThan(10);
    expect(left.filter((name) => !name.startsWith('perfinfo-'))).toEqual([expect.stringMatching(kept)]);
  }
});

for (const [title, variables, note] of [
  ['a jitdump', DUMPING, null],
  ['a perf map', { DOTNET_PerfMapEnabled: '3' }, 'ReadyToRun code has no names'],
  ['neither', {}, 'Start it with DOTNET_PerfMapEnabled=2'],
]) {
  withDotnet(`--pid on a process that writes ${title}`, async () => {
    const env = { ...variables, DOTNET_PerfMapJitDumpPath: scratchFolder(), TMPDIR: scratchFolder() };
    const pid = await running(workload('shares', 60), { env });
    const { profile } = await record(pid, { options: ['--duration', '0.7'] });
    expect(shareOf(profile, title === 'neither' ? /unresolved/ : /^Work\.Heavy/)).toBeGreaterThan(50);
    expect(profile.notes.filter((each) => each.includes('jitdump'))).toEqual(
      note ? [expect.stringContaining(note)] : [],
    );
  });
}
