import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliPath, repository, scratchFolder, start } from '../../support/cli.ts';
import { testWith, tool } from '../../support/toolchains.ts';
import { openFolder, startUnprivileged } from '../../support/unprivileged.ts';
import { profileIn } from '../../support/watch.ts';
import { expectRefusal, folderWith, profilesOf, run, sumOf } from './support.ts';

const QUICK = ['--', '--iterations', '4', '--iteration-time', '20', '--warmup', '100'];
const example = join(repository, 'examples/sum.ts');

test('runs TypeScript with its imports, parameters, set-up and async functions', async () => {
  const cwd = folderWith({
    'lib/add.ts': 'export enum Step { One = 1 }\nexport const add = (a: number): number => a + Step.One;',
    'sizes.json': '[1, 2]',
    'bench.ts': `import { add } from './lib/add';
      import size from './sizes.json';
      export const params = { size };
      export function plain({ size }: { size: number }) { if (!size) throw new Error('no size'); return add(size); }
      export async function awaited(input: string) { if (input !== 'made x') throw new Error(input); await null; }
      awaited.params = { letter: ['x'] };
      awaited.setup = async ({ letter }) => 'made ' + letter;`,
  });
  const profiles = await profilesOf(['bench.ts', ...QUICK], { cwd });
  expect(profiles.map(({ name }) => name)).toEqual(['awaited(letter: x)', 'plain(size: 1)', 'plain(size: 2)']);
  expect(profiles[2].benchmark).toMatchObject({ method: 'plain', parameters: { size: '2' } });
});

test("loads the TypeScript of a CommonJS project, with that file's own paths and require", async () => {
  const cwd = folderWith({
    'bench/sizes.json': '[7]',
    'bench/b.ts': `const { join, basename } = require('node:path');
      const size: number[] = require(join(__dirname, 'sizes.json'));
      export const params = { size, near: require('./sizes.json'), file: [basename(__filename)] };
      export function f() {}`,
  });
  expect((await run(['bench/b.ts', '--list'], { cwd })).stdout).toBe('f(size: 7, near: 7, file: b.ts)\n');
});

test('names a missing import in one line, and an anonymous default export `default`', async () => {
  const cwd = folderWith({
    'a.ts': 'import x from "nope"; export const f = () => x;',
    'b.ts': 'export default () => 1;',
  });
  expect((await run(['a.ts'], { cwd })).stderr).toMatch(/could not be loaded:\nCannot find package 'nope'.*\n$/);
  expect((await run(['b.ts', '--list'], { cwd })).stdout).toBe('default\n');
});

test('lists and filters the cases of a CommonJS module', async () => {
  const cwd = folderWith({ 'b.cjs': 'module.exports = { one() {}, other() {}, two() {}, notOne: 1 };' });
  expect((await run(['b.cjs', '--list', '--filter', 'o*'], { cwd })).stdout).toBe('one\nother\n');
  await expectRefusal(['b.cjs', '--filter', 'three'], { cwd }, 2, /No benchmark matches.*\n {2}one/);
  await expectRefusal(['b.cjs', '--', '--forks', '2'], { cwd }, 2, /--forks.*takes --iterations/);
});

test('reports the good cases beside those that throw, exit or never settle', async () => {
  const cwd = folderWith({
    'b.mjs': `export const exits = () => process.exit(0);
      export const pending = () => new Promise(() => {});
      export const rejects = async () => { throw new Error('refused'); };
      export const works = () => Math.random();`,
  });
  const { code, profiles, failures } = await run(['b.mjs', ...QUICK], { cwd });
  expect(code).toBe(3);
  expect(profiles.map(({ name }) => name)).toEqual(['works']);
  expect(failures.map(({ message }) => message)).toEqual([
    expect.stringContaining('before it measured anything'),
    expect.stringContaining('nothing will settle'),
    expect.stringContaining('refused'),
  ]);
});

test('says that the time of a single iteration includes sampling', async () => {
  const [profile] = await profilesOf([example, '--filter', 'withBranch', '--', '--iterations', '1', '--warmup', '50']);
  expect(profile.timing).toMatchObject({ includesSampling: true, low: null, high: null });
});

test.each([
  ['bad.ts', 'export const a = 1;\nexport function f( {', 3, /bad\.ts:2:/],
  ['bad.mjs', 'export const a = 1;\nexport function f() { ) }', 3, /bad\.mjs:2/],
  ['lost.ts', "import { x } from './missing';\nexport const f = () => x;", 3, /Cannot find module.*missing/],
  ['none.ts', 'export const a = 1;', 2, /exports no function/],
  ['notes.txt', '', 2, /is not a benchmark/],
])('names what is wrong with %s', async (name, text, code, message) => {
  await expectRefusal([name], { cwd: folderWith({ [name]: text }) }, code, message);
});

testWith(['node24/node'])('runs on the Node that --runtime names', async () => {
  const [profile] = await profilesOf([example, '--filter', 'withBranch', '--runtime', tool('node24/node'), ...QUICK]);
  expect(profile.runtime).toMatch(/^Node 24\./);
  expect(sumOf(profile, 'withBranch')).toBeGreaterThan(50);
});

test.each(['perf', 'ptrace'])('runs as a user who is not root, with %s', async (sampler) => {
  const cwd = openFolder();
  cpSync(example, join(cwd, 'sum.ts'));
  const args = ['run', 'sum.ts', '--filter', 'withBranch', '--sampler', sampler, '--format', 'json'];
  const profile = profileIn(await startUnprivileged(args, { cwd }).done);
  expect(sumOf(profile, 'withBranch')).toBeGreaterThan(80);
  expect(Object.keys(profile.benchmark.counters)).toEqual(expect.arrayContaining(['context-switches', 'page-faults']));
});

test('reports and saves what was measured before an interrupt', async () => {
  const cwd = scratchFolder();
  const { child, done } = start(process.execPath, [cliPath, 'run', example, '--format', 'json'], { cwd });
  child.stderr.on('data', (text) => String(text).includes('[2/2]') && child.kill('SIGINT'));
  expect(profileIn(await done, 130).name).toBe('withBranch');
  expect(existsSync(join(cwd, 'sum.hotasm'))).toBe(true);
});
