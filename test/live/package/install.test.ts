import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { repository, scratchFolder } from '../../support/cli.ts';
import { madeOnce, SPLIT } from '../../support/programs.ts';
import { testWith } from '../../support/toolchains.ts';

const test = testWith(['git', 'npm']);
const QUIET = ['--no-audit', '--no-fund', '--prefer-offline'];

/** Without the variables of the npm script that runs the tests. */
function run(cwd, program, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle)/.test(name)),
  );
  return execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });
}

/** A repository of the working tree's files, with nothing built or installed. */
function freshCheckout() {
  return madeOnce('checkout', (folder) => {
    const files = run(repository, 'git', 'ls-files', '-coz', '--exclude-standard').split('\0');
    for (const file of files.filter((name) => name && existsSync(join(repository, name)))) {
      cpSync(join(repository, file), join(folder, file));
    }
    run(folder, 'git', 'init', '-q');
    run(folder, 'git', 'add', '-A');
    run(folder, 'git', '-c', 'user.name=test', '-c', 'user.email=test@localhost', 'commit', '-qm', 'All');
  });
}

function installed(source) {
  const project = scratchFolder();
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  run(project, 'npm', 'install', ...QUIET, source);
  const json = run(project, 'npx', 'hotasm', 'record', '--format', 'json', '--', ...SPLIT.node(20_000));
  expect(JSON.parse(json).profiles[0].functions[0].name).toMatch(/^heavy/);
  return project;
}

test('installed from a git URL, it profiles a script', () => {
  expect(readdirSync(installed(`git+file://${freshCheckout()}`))).toContain('node-split.hotasm');
});

test("installed from npm pack, it profiles a script, and the library page's program compiles and runs", () => {
  const checkout = freshCheckout();
  run(checkout, 'npm', 'ci', ...QUIET);
  const [{ filename, files }] = JSON.parse(run(checkout, 'npm', 'pack', '--json'));
  const needed = /^(dist\/|schema\/|docs\/.*\.md$|(README|CHANGELOG)\.md$|LICENSE$|package\.json$)/;
  expect(files.map(({ path }) => path).filter((path) => !needed.test(path))).toEqual([]);
  const project = installed(join(checkout, filename));

  const [, program] = /```ts\n(.*?)```/s.exec(readFileSync(join(repository, 'docs/library.md'), 'utf8'));
  for (const name of ['main.ts', 'main.js']) writeFileSync(join(project, name), program);
  cpSync(join(repository, 'examples'), join(project, 'examples'), { recursive: true });
  const types = ['--typeRoots', join(repository, 'node_modules/@types'), '--types', 'node'];
  run(
    project,
    join(repository, 'node_modules/.bin/tsc'),
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    ...types,
    'main.ts',
  );
  expect(run(project, 'node', 'main.js')).toMatch(/ns\/op/);
  expect(readdirSync(project)).toEqual(expect.arrayContaining(['sum.hotasm', 'sum.html']));
});
