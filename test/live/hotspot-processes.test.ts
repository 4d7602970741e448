import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { KINDS_OPTIONS } from '../runtimes/hotspot/printed.ts';
import { scratchFolder } from '../support/cli.ts';
import { testWith, tool } from '../support/toolchains.ts';
import { announced } from '../support/watch.ts';
import { classPath, recorded, shareOf, stacksOf } from './hotspot-support.ts';

const test = testWith(['java', 'javac', 'jdk21/java', 'strip']);
const isMax = ({ name }) => name.startsWith('Max.');

test("reaches a script's child, keeps the user's options, and survives an abrupt exit", async () => {
  const script = join(scratchFolder(), 'run.sh');
  writeFileSync(script, 'java -XshowSettings:properties "$@"\necho done\n');
  const command = ['sh', script, ...classPath(), 'Max', '300000', 'halt'];
  const { profile, stderr } = await recorded(['--', ...command], { env: { JAVA_TOOL_OPTIONS: '-Dmine="a b"' } });
  expect(stderr).toContain('mine = a b');
  expect(profile.scopesExact).toBe(true);
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(1);
  expect(shareOf(profile, isMax)).toBeGreaterThan(30);
});

test('attaches to a JVM that had no flags, and says that its scopes are approximate', async () => {
  const vm = spawn(tool('jdk21/java'), [...classPath(), 'Max', '2000000000']);
  onTestFinished(() => vm.kill('SIGKILL'));
  const { profile, stdout } = await recorded(['--pid', `${await announced(vm, 'warm')}`, '--duration', '3']);
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(1);
  expect(shareOf(profile, isMax)).toBeGreaterThan(50);
  expect(profile.scopesExact).toBe(false);
  expect(stdout).toMatch(/approximate/);
  expect(vm.exitCode).toBeNull();
});

test('--full-stacks gives the callers of compiled code, and says that it alters the code', async () => {
  const command = [tool('jdk21/java'), ...KINDS_OPTIONS, ...classPath(), 'Kinds', '15000'];
  const { profile } = await recorded(['--full-stacks', '--', ...command]);
  const inLeaf = stacksOf(profile).filter(({ names }) => names[0] === 'Kinds.leaf(int)');
  const count = (stacks) => stacks.reduce((sum, { samples }) => sum + samples, 0);
  const whole = inLeaf.filter(({ names }) => names[1]?.startsWith('Kinds.mixed') && names.includes('call_stub'));
  expect(count(whole) / count(inLeaf)).toBeGreaterThan(0.7);
  expect(profile.notes).toContainEqual(expect.stringContaining('alters the code'));
});

/** A JDK made of links to the one on PATH, but for a libjvm that has no symbol table. */
function strippedJava() {
  const home = dirname(dirname(realpathSync(tool('java'))));
  const copy = scratchFolder();
  const copied = ['bin/java', 'lib/libjli.so', 'lib/server/libjvm.so'];
  for (const folder of ['', 'bin', 'lib', 'lib/server']) {
    mkdirSync(join(copy, folder), { recursive: true });
    for (const path of readdirSync(join(home, folder)).map((entry) => join(folder, entry))) {
      if (copied.includes(path)) cpSync(join(home, path), join(copy, path), { dereference: true });
      else if (!copied.some((file) => file.startsWith(`${path}/`))) symlinkSync(join(home, path), join(copy, path));
    }
  }
  const debugLinks = ['-R', '.gnu_debuglink', '-R', '.note.gnu.build-id'];
  execFileSync('strip', ['--strip-all', ...debugLinks, join(copy, 'lib/server/libjvm.so')]);
  return join(copy, 'bin/java');
}

test('a stripped libjvm still gives methods, scopes, codelets and the blobs of stubs', async () => {
  const { profile } = await recorded(['--', strippedJava(), ...KINDS_OPTIONS, ...classPath(), 'Kinds', '15000']);
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(1);
  expect(profile.unnamedPercent).toBeGreaterThan(1);
  expect(profile.functions.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['Kinds.leaf(int)', 'vtable and itable stubs', 'interpreter: imul']),
  );
  const leaf = profile.functions.find(({ name }) => name === 'Kinds.leaf(int)');
  expect(leaf.listing.instructions.map(({ scopes }) => scopes[0]?.text)).toContainEqual(
    expect.stringContaining('seed >>> 7'),
  );
});

test('finds the source of a program that is launched from its file', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'elsewhere'));
  writeFileSync(
    join(folder, 'elsewhere/Spin.java'),
    `package com.acme;
    class Spin { public static void main(String[] arguments) {
      long x = 1; for (int i = 0; i < 1_000_000_000; i++) x += x * i >>> 3; System.out.println(x);
    } }`,
  );
  const { profile } = await recorded(['--', 'sh', '-c', `cd ${folder} && java elsewhere/Spin.java`]);
  const spin = profile.functions.find(({ name }) => name.startsWith('Spin.main'));
  expect(spin.listing.instructions.map(({ scopes }) => scopes[0])).toContainEqual(
    expect.objectContaining({ file: 'com/acme/Spin.java', line: 3, text: expect.stringMatching(/^long x = 1/) }),
  );
  // The compiler that the launcher runs first has hundreds of warm methods.
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(1);
});
