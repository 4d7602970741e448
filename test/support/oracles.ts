// Independent answers from perf and objdump, for live tests to hold hotasm's reports against.
import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { objdump } from '../isa/objdump.ts';
import { scratchFolder } from './cli.ts';

/** Runs perf in a folder, which also takes the build id cache that perf would keep in the home folder. */
export function perf(folder: string, args: string[], env = {}) {
  return execFileSync('perf', ['--buildid-dir', join(folder, '.debug'), ...args], {
    cwd: folder,
    env: { ...process.env, DEBUGINFOD_URLS: '', ...env },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: 2 ** 29,
  });
}

/** Records a command into `perf.data` in the folder, which is also its working folder, and returns that path. */
export function perfRecord(folder: string, command: string[], { env = {}, args = ['-k1', '-e', 'cpu-clock'] } = {}) {
  perf(folder, ['record', '-N', '-F', '4999', ...args, '-o', 'perf.data', '--', ...command], env);
  return join(folder, 'perf.data');
}

/** Merges the jitdumps of the folder's `perf.data` into a new file, and returns its path. */
export function perfInject(folder: string) {
  perf(folder, ['inject', '--jit', '-i', 'perf.data', '-o', 'injected.data']);
  return join(folder, 'injected.data');
}

/** `perf report` on a recording of one event. Each compilation of a JIT method is a function, as in hotasm. */
export function perfReport(folder: string, file: string) {
  const columns = ['--stdio', '-q', '--no-children', '-g', 'none', '-F', 'sample,dso,sym', '-t', '\t'];
  const rows = [...perf(folder, ['report', '-i', file, ...columns]).matchAll(/^ *(\d+) *\t(.*?) *\t\[.\] (.*?) *$/gm)];
  const samples = rows.reduce((sum, row) => sum + Number(row[1]), 0);
  const functions = rows.map(([, count, module, symbol]) => ({
    symbol,
    module,
    samples: Number(count),
    percent: (100 * Number(count)) / samples,
  }));
  return { samples, functions };
}

/** perf's whole pipeline on a command. `env` and the command's flags must make a JIT write its dump into `folder`. */
export function perfShares(command: string[], { folder = scratchFolder(), env = {} } = {}) {
  const recorded = perfRecord(folder, command, { env });
  const hasDump = readdirSync(folder).some((name) => /^jit-\d+\.dump$/.test(name));
  return perfReport(folder, hasDump ? perfInject(folder) : recorded);
}

/** The summed share of the functions whose symbol or name matches, in a hotasm JSON profile or in perf's answer. */
export function shareOf({ functions }, pattern: RegExp) {
  const matching = functions.filter(({ symbol, name }) => pattern.test(symbol) || pattern.test(name ?? symbol));
  return matching.reduce((sum, { percent }) => sum + percent, 0);
}

/**
 * Each pattern has the same share in two separate runs: within four standard errors of the difference, plus `drift`
 * points for what varies between runs of a program on a busy machine.
 */
export function expectSameShares(profile, oracle, patterns: RegExp[], drift = 3) {
  for (const pattern of patterns) {
    const [ours, theirs] = [shareOf(profile, pattern), shareOf(oracle, pattern)];
    const variance = (ours * (100 - ours)) / profile.events[0].samples + (theirs * (100 - theirs)) / oracle.samples;
    const message = `${pattern}: hotasm has ${ours.toFixed(1)}%, perf ${theirs.toFixed(1)}%`;
    expect(Math.min(ours, theirs), message).toBeGreaterThan(0);
    expect(Math.abs(ours - theirs), message).toBeLessThanOrEqual(4 * Math.sqrt(variance) + drift);
  }
}

/** Where objdump starts each instruction of a function in an ELF file, as offsets. The symbol is the mangled one. */
export function symbolBoundaries(file: string, symbol: string) {
  const rows = objdump('objdump', [`--disassemble=${symbol}`, file]);
  return rows.map(({ address }) => address - rows[0].address);
}

/** The same for bare code of this machine's architecture, such as the `listing.code.bytes` of a saved profile. */
export function codeBoundaries(bytes: Uint8Array) {
  const file = join(scratchFolder(), 'code.bin');
  writeFileSync(file, bytes);
  const machine = process.arch === 'arm64' ? 'aarch64' : 'i386:x86-64';
  return objdump('objdump', ['-D', '-b', 'binary', '-m', machine, file]).map(({ address }) => address);
}

/** A listing's rows start where objdump's do. objdump may go on, since it also decodes the data after the code. */
export function expectSameBoundaries(instructions, boundaries: number[]) {
  expect(instructions.length).toBeGreaterThan(0);
  expect(instructions.map(({ offset }) => offset)).toEqual(boundaries.slice(0, instructions.length));
}
