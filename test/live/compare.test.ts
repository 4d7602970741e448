import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliPath, hotasm, hotasmJson, repository, scratchFolder, start } from '../support/cli.ts';
import { repositoryWith, stateOf, writeFiles } from '../support/git.ts';
import { testWith } from '../support/toolchains.ts';

const work = join(repository, 'test/live/programs/compare/work.mjs');
const QUICK = ['--', '--iterations', '4', '--iteration-time', '15', '--warmup', '100'];
// Far more work than any load on the machine could hide.
const SLOWER = ['--base', 'env:STEPS=1000', '--new', 'env:STEPS=30000'];

test('a slowdown fails the gate, and the saved profiles give the same answer', async () => {
  const cwd = scratchFolder();
  const gate = ['--format', 'json', '--fail-if-slower'];
  const { code, stdout, stderr } = await hotasm(['compare', work, ...SLOWER, '--save', 'p', ...gate, '10', ...QUICK], {
    cwd,
  });
  expect(code, stderr).toBe(1);
  const [pair] = JSON.parse(stdout).pairs;
  expect(pair).toMatchObject({ name: 'mix', verdict: 'slower', unit: 'ns' });
  expect(pair.base.times.length).toBeGreaterThanOrEqual(4);
  expect(pair.new.times).toHaveLength(pair.base.times.length);

  const again = await hotasm(['diff', 'p-base.hotasm', 'p-new.hotasm', ...gate, '10'], { cwd });
  expect(again.code).toBe(1);
  expect(JSON.parse(again.stdout).pairs[0].ratio).toEqual(pair.ratio);
  expect((await hotasm(['diff', 'p-base.hotasm', 'p-new.hotasm', ...gate, '10000'], { cwd })).code).toBe(0);
  expect((await hotasm(['diff', 'p-new.hotasm', 'p-base.hotasm', ...gate, '0'], { cwd })).code).toBe(0);
});

test('a case that fails on one side is reported, with exit code 3', async () => {
  const { code, stdout } = await hotasm(['compare', work, '--new', 'env:STEPS=0', ...QUICK], { cwd: scratchFolder() });
  expect(code).toBe(3);
  expect(stdout).toMatch(/Failed mix \(new\)[\s\S]*no steps/);
});

test('a --function that matches nothing costs neither the verdict nor the gate', async () => {
  const args = ['compare', work, ...SLOWER, '--function', 'mox', '--fail-if-slower', '10', ...QUICK];
  const { code, stdout, stderr } = await hotasm(args, { cwd: scratchFolder() });
  expect(code, stderr).toBe(1);
  expect(stdout).toContain('slower');
  expect(stderr).toContain('No function matches "mox"');
});

test.each([
  [['compare', work, '--base', 'case:none'], 'No benchmark matches case:none.'],
  [['compare', work, '--base', 'env:A=1', '--filter', 'none'], 'No benchmark matches --filter none on the base side.'],
  [['compare', work, '--base', 'main'], 'is not a variant'],
  [['compare', work, work, work], 'one benchmark or two'],
  [['compare', work, join(repository, 'examples/sum.ts')], 'no case of the same name'],
  [['diff', '-', '-'], 'one side only'],
])('bad usage is refused with exit code 2: %#', async (args, words) => {
  expect(await hotasm(args, { cwd: scratchFolder() })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
  });
});

test('the gate refuses profiles that have no timing', async () => {
  const cwd = scratchFolder();
  await hotasm(['record', '--save', 'p', '--', process.execPath, '-e', '0'], { cwd });
  expect(await hotasm(['diff', 'p', 'p', '--fail-if-slower', '5'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no timing to judge'),
  });
});

function repositoryWithEdit() {
  const source = readFileSync(work, 'utf8');
  const cwd = repositoryWith({ 'work.mjs': source });
  writeFiles(cwd, { 'work.mjs': source.replace('1000', '30000').replace('1664525', '22695477') });
  return { cwd, env: { TMPDIR: scratchFolder() } };
}

testWith(['git'])('a git ref is compared with the working tree, which is left as it was', async () => {
  const { cwd, env } = repositoryWithEdit();
  const before = stateOf(cwd);
  const { labels, pairs } = await hotasmJson(['compare', 'work.mjs', '--base', 'git:main', ...QUICK], { cwd, env });
  expect(labels).toEqual({ base: 'git:main', new: 'working tree' });
  expect(pairs[0].verdict).toBe('slower');
  expect(stateOf(cwd)).toEqual(before);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

for (const [stage, args] of [
  ['running sleep', ['--setup', 'sleep 600']],
  ['round 2', QUICK],
]) {
  testWith(['git'])(`Ctrl-C at "${stage}" leaves nothing behind`, async () => {
    const { cwd, env } = repositoryWithEdit();
    const before = stateOf(cwd);
    const command = [cliPath, 'compare', 'work.mjs', '--base', 'git:main', ...args];
    const { child, done } = start(process.execPath, command, { cwd, env });
    child.stderr.on('data', (chunk) => `${chunk}`.includes(stage) && child.kill('SIGINT'));
    const { code, stdout } = await done;
    expect(code).toBe(130);
    expect(stdout.includes('unsure')).toBe(stage === 'round 2');
    expect(stateOf(cwd)).toEqual(before);
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });
}
