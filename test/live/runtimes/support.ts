import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { openReport } from '../../../src/importers/index.ts';
import { hotasm, repository, scratchFolder, start } from '../../support/cli.ts';
import { codeBoundaries, expectSameBoundaries } from '../../support/oracles.ts';
import { madeOnce } from '../../support/programs.ts';
import { announced, profileIn } from '../../support/watch.ts';

export const programs = join(repository, 'test/live/programs');

export function workload(mode: string, seconds: number) {
  const folder = madeOnce('dotnet-workload', (cwd) => {
    cpSync(join(programs, 'dotnet'), cwd, { recursive: true });
    execFileSync('dotnet', ['build', '-c', 'Release', '-o', 'out', '--disable-build-servers'], { cwd });
  });
  return ['dotnet', join(folder, 'out/Workload.dll'), mode, `${seconds}`];
}

/** Records in empty working and temporary folders. `left` lists what they hold afterwards. */
export async function record(command, { options = [], env = {}, cwd = scratchFolder(), code = 0 } = {}) {
  const [temporary, saved] = [scratchFolder(), join(scratchFolder(), 'profile.hotasm')];
  const target = typeof command === 'number' ? ['--pid', `${command}`] : ['--', ...command];
  const args = ['record', '--format', 'json', '--all', '--save', saved, ...options, ...target];
  const result = await hotasm(args, { cwd, env: { TMPDIR: temporary, ...env } });
  const left = [cwd, temporary].flatMap((folder) => readdirSync(folder, { recursive: true })).sort();
  return { profile: profileIn(result, code), left, saved, stderr: result.stderr };
}

/** Starts a program that prints `ready <pid>`, and ends it with the test. */
export function running([program, ...args]: string[], options) {
  const { child, done } = start(program, args, options);
  onTestFinished(() => child.kill('SIGKILL') && done);
  return announced(child, 'ready');
}

/** The hottest function of this name, and of this tier if one is given. */
export function hottest(profile, name: string, tier?: string) {
  const found = profile.functions.find((func) => func.name === name && (!tier || func.tier === tier));
  const seen = profile.functions.slice(0, 12).map((func) => `${func.name} (${func.source})`);
  expect(found, `${name} (${tier}) among ${seen.join(', ')}`).toBeDefined();
  return found;
}

export const targetsOf = (func) => func.instructions.flatMap(({ target }) => target ?? []);

export async function expectObjdumpBoundaries(saved: string, names: string[]) {
  const [profile] = (await openReport(saved)).profiles;
  for (const name of names) {
    const { listing } = hottest(profile, name);
    expectSameBoundaries(listing.instructions, codeBoundaries(listing.code.bytes));
  }
}
