import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliPath, repository, scratchFolder, start } from '../support/cli.ts';
import { git, repositoryWith, writeFiles } from '../support/git.ts';
import { testWith, tool } from '../support/toolchains.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');
const action = read(repository, 'action.yml');
const workflow = read(repository, 'examples/workflows/benchmark.yml');

/** Runs the Compare step as a runner would: with the variables that action.yml sets, and no others of its own. */
async function runStep(cwd, inputs) {
  const temp = scratchFolder();
  const variables = [...action.matchAll(/(INPUT_\w+): \$\{\{ inputs\.([\w-]+) \}\}/g)];
  const env = {
    ...Object.fromEntries(variables.map(([, variable, input]) => [variable, inputs[input] ?? ''])),
    HOTASM_CLI: cliPath,
    GITHUB_ACTION_PATH: repository,
    RUNNER_TEMP: temp,
    GITHUB_OUTPUT: join(temp, 'output'),
    GITHUB_STEP_SUMMARY: join(temp, 'summary'),
  };
  writeFiles(temp, { output: '', summary: '' });
  const result = await start('bash', ['-c', /run: (bash .*)/.exec(action)[1]], { cwd, env }).done;
  const outputs = Object.fromEntries(
    [...read(temp, 'output').matchAll(/^(\w+)=(.*)$/gm)].map((match) => match.slice(1)),
  );
  return { ...result, outputs, summary: read(temp, 'summary') };
}

testWith(['actionlint', 'git'])('the example workflow, with the action in it, passes actionlint', async () => {
  const local = workflow.replace(/OWNER\/hotasm@\w+/, './');
  const cwd = repositoryWith({ 'action.yml': action, '.github/workflows/benchmark.yml': local });
  expect(await start(tool('actionlint'), [], { cwd }).done).toMatchObject({ code: 0, stdout: '' });
});

test('no expression is written into a script', () => {
  const scripts = `${action}${workflow}`.match(/^\s*(- )?run:.*/gm);
  expect(scripts.length).toBeGreaterThan(3);
  expect(scripts.filter((line) => /\$\{\{|run: *[|>]/.test(line))).toEqual([]);
});

testWith(['git'])('the action fetches the base, fails a slower pull request, and keeps the profiles', async () => {
  const benchmark = 'my bench/$(touch ran).mjs';
  const source = read(repository, 'test/live/programs/compare/work.mjs');
  const origin = repositoryWith({ [benchmark]: source }, { [benchmark]: source.replace('1000', '30000') });
  const cwd = scratchFolder();
  git(cwd, 'clone', '--depth=1', `file://${origin}`, '.');
  const { code, stderr, outputs, summary } = await runStep(cwd, {
    benchmark,
    base: git(origin, 'rev-parse', 'HEAD~1'),
    'fail-if-slower': '10',
    name: 'hotasm-X64',
    arguments: '--margin=4\n--\n--iterations=4\n--iteration-time=15\n--warmup=100\n',
  });
  expect(code, stderr).toBe(1);
  expect(outputs.verdict).toBe('slower');
  expect(summary).toMatch(/^## hotasm-X64\n\n### <code>mix<\/code>\n\n.*slower/);
  expect(readdirSync(outputs.folder)).toEqual([
    'comparison.html',
    'comparison.json',
    'profile-base.hotasm',
    'profile-new.hotasm',
    'summary.md',
  ]);
  expect(JSON.parse(read(outputs.folder, 'comparison.json')).marginPercent).toBe(4);
  expect(git(cwd, 'status', '--porcelain')).toBe('');

  const joinStep = /run: (find results .*)/.exec(workflow)[1];
  const joined = scratchFolder();
  writeFiles(joined, { 'results/hotasm-X64/summary.md': summary, 'results/hotasm-ARM64/summary.md': '## arm\n' });
  await start('bash', ['-c', joinStep], { cwd: joined, env: { GITHUB_STEP_SUMMARY: join(joined, 'all') } }).done;
  expect(read(joined, 'all')).toBe(`## arm\n${summary}`);
});

testWith(['git'])('a base that is no commit stays text, and says what to do', async () => {
  const cwd = repositoryWith({ 'b.mjs': '' });
  for (const [base, words] of [
    ['$(touch ran)', 'Could not fetch the base'],
    ['0'.repeat(40), 'no base commit'],
  ]) {
    expect(await runStep(cwd, { benchmark: 'b.mjs', base })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(words),
    });
  }
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});
