import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { codeOf, profilesIn } from '../importers/text/support.ts';
import { hotasm, hotasmJson, scratchFolder } from '../support/cli.ts';
import { SPLIT } from '../support/programs.ts';
import { testWith } from '../support/toolchains.ts';

const rowsOf = (profile, name) => profile.functions.find((func) => func.name.includes(name)).listing.instructions;

testWith(['perf', 'objdump', 'gcc'])(
  "each mode of the installed perf's annotate agrees with its perf.data",
  async () => {
    const cwd = scratchFolder();
    const perf = (...args) => execFileSync('perf', args, { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
    perf('record', '-N', '-e', 'cpu-clock:u', '-F', '2000', ...SPLIT.c(4000));
    const [{ functions }] = (await hotasmJson(['report', join(cwd, 'perf.data')])).profiles;
    const decoded = functions.find(({ name }) => name === 'heavy').instructions;

    for (const layout of ['--stdio', '--stdio2']) {
      for (const options of [
        [],
        ['-n'],
        ['--show-total-period'],
        ...(process.arch === 'x64' ? [['-M', 'intel']] : []),
      ]) {
        const [profile] = profilesIn(perf('annotate', '-s', 'heavy', layout, ...options));
        const rows = rowsOf(profile, 'heavy').map(({ mnemonic, targetIndex, shares }) => [
          mnemonic,
          targetIndex,
          shares[0].ofFunction,
        ]);
        expect(rows).toEqual(
          decoded.map((row) => [row.operation, row.targetIndex, expect.closeTo(row.percentOfFunction, 1)]),
        );
        expect(profile.notes).toEqual([]);
      }
    }
  },
);

for (const language of ['node', 'java', 'dotnet']) {
  testWith([language])(`a ${language} recording reads back from the perf and perfasm formats`, async () => {
    const cwd = scratchFolder();
    const [{ functions, arch }] = (
      await hotasmJson(['record', '--save', 'a.hotasm', '--', ...SPLIT[language](6000)], { cwd })
    ).profiles;
    const hottest = functions.find(({ name, instructions }) => instructions && /heavy/i.test(name));

    for (const [format, key, share] of [
      ['perf', 'percentOfFunction', 'ofFunction'],
      ['perfasm', 'percentOfTotal', 'ofTotal'],
    ]) {
      const { stdout } = await hotasm(['report', 'a.hotasm', '--all', '--function', '*heavy*', '--format', format], {
        cwd,
      });
      const [intact, joined] = [stdout, stdout.replace(/\s+/g, ' ')].map((text) => profilesIn(text)[0]);
      const listingOf = (profile) => profile.functions.find(({ listing }) => listing).listing.instructions;
      expect(listingOf(intact).map((row) => [row.mnemonic, row.targetIndex, row.shares[0][share]])).toEqual(
        hottest.instructions.map((row) => [row.operation, row.targetIndex, Number(row[key].toFixed(2))]),
      );
      expect(listingOf(joined).map((row) => codeOf(row, arch))).toEqual(
        listingOf(intact).map((row) => codeOf(row, arch)),
      );
      expect(intact.notes).toEqual([]);
    }
  });
}
