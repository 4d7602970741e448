import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { hotasm, repository, scratchFolder } from '../../support/cli.ts';
import { madeOnce } from '../../support/programs.ts';
import { testWith } from '../../support/toolchains.ts';
import { expectNoStackTrace } from '../../support/watch.ts';

export const programs = join(repository, 'test/live/programs/benchmarks');
export const jmhClasspath = process.env.JMH_CLASSPATH;
export const dotnetTest = testWith(['dotnet']);
export const jmhTest = jmhClasspath
  ? testWith(['java', 'javac'])
  : (title) => test.skip(`${title} (needs JMH_CLASSPATH)`);

/** A scratch folder with these files. */
export function folderWith(files: Record<string, string>) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

function processesWith(variable: string) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, 'utf8').includes(variable);
    } catch {
      return false;
    }
  });
}

/** `hotasm run`, which must leave no process, no temporary file and no new file where it ran. */
export async function run(args, { cwd = scratchFolder(), env = {} } = {}) {
  const [TMPDIR, saved] = [scratchFolder(), join(scratchFolder(), 'saved.hotasm')];
  const before = readdirSync(cwd, { recursive: true });
  const result = await hotasm(['run', '--format', 'json', '--save', saved, ...args], {
    cwd,
    env: { XDG_CACHE_HOME: madeOnce('cache', () => {}), TMPDIR, STARTED_BY_TEST: TMPDIR, ...env },
  });
  await expect.poll(() => processesWith(`STARTED_BY_TEST=${TMPDIR}`), { timeout: 5000 }).toEqual([]);
  expect(readdirSync(TMPDIR)).toEqual([]);
  expect(readdirSync(cwd, { recursive: true })).toEqual(before);
  const { profiles = [], failures = [] } = result.stdout.startsWith('{') ? JSON.parse(result.stdout) : {};
  return { ...result, profiles, failures };
}

/** The profiles of a run that must succeed. */
export async function profilesOf(args, options = {}) {
  const result = await run(args, options);
  expect(result.code, result.stderr).toBe(0);
  return result.profiles;
}

export async function expectRefusal(args, options, code, message) {
  const result = await run(args, options);
  expect(result.stderr).toMatch(message);
  expect(result.code).toBe(code);
  expectNoStackTrace(result);
}

/** The sum of a field over all compilations of the functions with this word in their name. */
export function sumOf(profile, word: string, field = 'percent') {
  const named = profile.functions.filter(({ name }) => new RegExp(`\\b${word}\\b`).test(name));
  return named.reduce((sum, func) => sum + (func[field] ?? 0), 0);
}
