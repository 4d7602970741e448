import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { sourceAtRef } from '../../src/experiment/compare/at-ref.ts';
import { parseVariants } from '../../src/experiment/compare/variants.ts';
import { scratchFolder } from '../support/cli.ts';
import { git, repositoryWith, stateOf, writeFiles } from '../support/git.ts';
import { testWith } from '../support/toolchains.ts';

afterEach(() => vi.unstubAllEnvs());

async function checkOut(repository, name, ref, options = {}) {
  const folder = scratchFolder();
  const source = await sourceAtRef(join(repository, name), ref, folder, options);
  return { ...source, folder, read: (file) => readFileSync(join(folder, file), 'utf8') };
}

testWith(['git'])('a checkout only reads the repository, even from inside a hook', async () => {
  const repository = repositoryWith({ 'b.js': 'one', '.gitattributes': 'b.js export-ignore' }, { 'b.js': 'two' });
  writeFiles(repository, { 'b.js': 'staged' });
  git(repository, 'add', 'b.js');
  writeFiles(repository, { 'b.js': 'edited', 'untracked.js': '' });
  vi.stubEnv('GIT_DIR', join(repository, '.git'));
  vi.stubEnv('GIT_INDEX_FILE', join(repository, '.git/index'));
  const before = stateOf(repository);
  const { read } = await checkOut(repository, 'b.js', 'HEAD~1', { setup: 'git rm --quiet --cached b.js' });
  expect(read('b.js')).toBe('one');
  expect(stateOf(repository)).toEqual(before);
});

testWith(['git'])('it works from a linked worktree of a shallow clone', async () => {
  const parent = scratchFolder();
  git(parent, 'clone', '--depth=1', `file://${repositoryWith({ 'b.js': 'one' }, { 'b.js': 'two' })}`, 'clone');
  git(join(parent, 'clone'), 'worktree', 'add', '../linked');
  expect((await checkOut(join(parent, 'linked'), 'b.js', 'main')).read('b.js')).toBe('two');
});

testWith(['git'])('a partial clone fetches what it lacks, or fails: its own file never stands in', async () => {
  const [parent, origin] = [scratchFolder(), repositoryWith({ 'b.js': 'one' }, { 'b.js': 'two' })];
  const clone = join(parent, 'clone');
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  git(parent, 'clone', '--filter=blob:none', `file://${origin}`, 'clone');
  const before = stateOf(clone);
  expect((await checkOut(clone, 'b.js', 'HEAD~1')).read('b.js')).toBe('one');
  expect(stateOf(clone)).toEqual(before);
  git(clone, 'config', '--unset', 'remote.origin.partialclonefilter');
  git(clone, 'config', '--unset', 'remote.origin.promisor');
  await expect(checkOut(clone, 'b.js', 'HEAD~1')).rejects.toThrow('git checkout failed');
});

testWith(['git'])('a submodule is at the commit that the ref pins', async () => {
  const repository = repositoryWith({ 'b.js': '' });
  git(repository, 'submodule', 'add', repositoryWith({ 'lib.js': 'old' }, { 'lib.js': 'new' }), 'my lib');
  git(join(repository, 'my lib'), 'checkout', 'HEAD~1');
  git(repository, 'commit', '--all', '--message=pin');
  git(join(repository, 'my lib'), 'checkout', 'main');
  expect((await checkOut(repository, 'b.js', 'HEAD')).read('my lib/lib.js')).toBe('old');
});

testWith(['git', 'npm'])("a workspace's packages are the ref's own", async () => {
  const repository = repositoryWith(
    {
      'package.json': JSON.stringify({ private: true, workspaces: ['lib'] }),
      'lib/package.json': JSON.stringify({ name: 'lib', version: '1.0.0' }),
      'lib/index.js': 'old',
      'bench/b.js': '',
    },
    { 'lib/index.js': 'new' },
  );
  vi.stubEnv('npm_config_offline', 'true');
  const { read, folder } = await checkOut(repository, 'bench/b.js', 'HEAD~1');
  expect(read('node_modules/lib/index.js')).toBe('old');
  expect(realpathSync(join(folder, 'node_modules/lib'))).toBe(join(folder, 'lib'));
});

testWith(['git'])('a benchmark that the ref lacks is lent to it, but not a jar', async () => {
  const repository = repositoryWith({ 'lib.js': 'old' }, { 'bench/b.js': 'bench', 'b.jar': 'built' });
  const { read, notes } = await checkOut(repository, 'bench/b.js', 'HEAD~1');
  expect(read('bench/b.js')).toBe('bench');
  expect(notes).toEqual([expect.stringContaining('HEAD~1 has no bench/b.js')]);
  await expect(checkOut(repository, 'b.jar', 'HEAD~1')).rejects.toThrow('--setup');
  expect((await checkOut(repository, 'b.jar', 'HEAD~1', { setup: 'cp lib.js b.jar' })).read('b.jar')).toBe('old');
});

testWith(['git'])("the class path leads to the ref's own classes", async () => {
  const repository = repositoryWith({ 'B.java': '' });
  const options = { classpath: `${repository}/classes:/elsewhere/jmh.jar`, setup: 'mkdir classes' };
  const { classpath, folder } = await checkOut(repository, 'B.java', 'HEAD', options);
  expect(classpath).toBe(`${folder}/classes:/elsewhere/jmh.jar`);
});

testWith(['git'])('a ref that cannot be used says why', async () => {
  const repository = repositoryWith({ 'b.js': '' });
  const outside = scratchFolder();
  writeFiles(outside, { 'b.js': '' });
  await expect(checkOut(outside, 'b.js', 'main')).rejects.toThrow('to be in a git repository');
  for (const ref of ['nowhere', '--all'])
    await expect(checkOut(repository, 'b.js', ref)).rejects.toThrow('has no commit');
  await expect(checkOut(repository, 'b.js', 'main', { setup: 'echo broken; false' })).rejects.toThrow(/main:\nbroken/);
});

test('variants are read, and a mistake is named', () => {
  expect(parseVariants(['git:v1:x', 'env:A=b=c', 'env:B=', 'arg:-Xint', 'arg:-ea', 'runtime:/bin/java'])).toEqual({
    git: 'v1:x',
    env: { A: 'b=c', B: '' },
    runtimeFlags: ['-Xint', '-ea'],
    runtime: '/bin/java',
  });
  expect(() => parseVariants(['main'])).toThrow('git:<ref>');
  expect(() => parseVariants(['env:A'])).toThrow('sets no variable');
  expect(() => parseVariants(['git:a', 'git:b'])).toThrow('one git:');
});
