import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openReport } from '../../src/importers/index.ts';
import { hotasm, repository, scratchFolder } from '../support/cli.ts';
import { madeOnce } from '../support/programs.ts';

export const JDKS = ['jdk17/java', 'jdk21/java', 'jdk25/java'];
const javaSources = join(repository, 'test/live/programs/java');

/** The options that put the compiled test programs on the class path. */
export function classPath() {
  const sources = readdirSync(javaSources).map((file) => join(javaSources, file));
  const compile = (folder) =>
    execFileSync('javac', ['--release', '17', '-encoding', 'UTF-8', '-d', folder, ...sources]);
  return ['-cp', madeOnce('hotspot-classes', compile)];
}

/** Runs `hotasm record`, and opens the profile that it saved. */
export async function recorded(args: string[], options = {}) {
  const cwd = scratchFolder();
  const result = await hotasm(['record', '--save', 'p.hotasm', '--source-root', javaSources, ...args], {
    cwd,
    ...options,
  });
  expect(result.code, result.stderr).toBe(0);
  const { profiles } = await openReport(join(cwd, 'p.hotasm'));
  return { ...result, profile: profiles[0] };
}

export function shareOf(profile, isCounted) {
  return profile.functions.filter(isCounted).reduce((sum, func) => sum + func.percents[0], 0);
}

/** Each sampled stack as names, innermost first. */
export function stacksOf({ stacks, functions }) {
  return [...stacks.samples].flatMap((samples, leaf) => {
    const names = [];
    for (let node = leaf; node >= 0; node = stacks.parents[node]) names.push(functions[stacks.functions[node]].name);
    return samples > 0 ? { names, samples } : [];
  });
}
