import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { repository, scratchFolder } from '../../support/cli.ts';
import { expectSameShares, perfShares, shareOf } from '../../support/oracles.ts';
import { SPLIT } from '../../support/programs.ts';
import { testWith, tool } from '../../support/toolchains.ts';
import { expectObjdumpBoundaries, hottest, programs, record, running, targetsOf } from './support.ts';

const kinds = join(programs, 'node/kinds.cjs');
const chainsOf = (func) =>
  new Set(func.instructions.map(({ scopes }) => scopes.map(({ method, line }) => `${method}:${line}`).join(' < ')));

describe.each(['node', 'node22/node', 'node24/node'])('%s', (name) => {
  const node = tool(name);

  testWith([name, 'objdump'])('names each kind of code, with its lines and calls', async () => {
    const { profile, left, saved } = await record([node, kinds, '1']);
    expect(profile.runtime).toBe(`Node ${execFileSync(node, ['-p', 'process.versions.node']).toString().trim()}`);
    expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
    expect(left).toEqual([]);
    expect([...chainsOf(hottest(profile, 'count', 'TurboFan'))]).toEqual(
      expect.arrayContaining(['count:15', 'mix:11 < count:null']),
    );
    expect(targetsOf(hottest(profile, 'describe', 'TurboFan'))).toContain('StringIndexOf');
    expect(hottest(profile, 'StringIndexOf').source).toBe('builtins');
    expect(hottest(profile, '/^(?:a|b)+c/').source).toBe('regexp');
    expect(hottest(profile, 'spin').tier).toMatch(/^wasm /);
    await expectObjdumpBoundaries(saved, ['count', 'describe', 'spin']);
  });

  testWith([name])('names the lower tiers', async () => {
    const tierOf = async (flags, seconds) => (await record([node, ...flags, kinds, seconds])).profile;
    const interpreted = await tierOf(['--no-opt', '--no-maglev', '--no-sparkplug'], '0.3');
    expect(hottest(interpreted, 'bytecode Add').tier).toBe('interpreter');
    const baseline = await tierOf(['--no-opt', '--no-maglev', '--liftoff-only'], '1');
    expect(baseline.unresolvedPercent).toBeLessThanOrEqual(0.5);
    expect(targetsOf(hottest(baseline, 'spin', 'wasm Liftoff'))).toContain('step');
    // V8 writes bytecode offsets for this tier's lines, so none may be shown.
    expect([...chainsOf(hottest(baseline, 'count', 'Sparkplug'))]).toEqual(['']);
  });
});

testWith(['node24/node'])('Maglev code is named', async () => {
  const { profile } = await record([tool('node24/node'), '--no-turbofan', kinds, '0.3']);
  expect(hottest(profile, 'count', 'Maglev').instructions.length).toBeGreaterThan(10);
});

testWith(['perf'])('shares agree with perf report', async () => {
  const [node, ...args] = SPLIT.node(30_000);
  const { profile } = await record([node, ...args]);
  expectSameShares(profile, perfShares([node, '--perf-prof', ...args]), [/heavy/, /light/], 5);
});

describe('TypeScript has the lines that the user wrote', () => {
  function expectTypedLines(profile) {
    const { instructions, module } = hottest(profile, 'total', 'TurboFan');
    expect(module).toMatch(/\/main\.ts$/);
    const places = instructions.flatMap(({ scopes: [scope] }) =>
      scope ? `${scope.method} ${scope.file}:${scope.line}` : [],
    );
    expect(places).toContainEqual(expect.stringMatching(/^total \/.*\/main\.ts:9$/));
    expect(places).toContainEqual(
      expect.stringMatching(/^(scramble|\(anonymous scramble.ts:3\)) \/.*\/scramble\.ts:4$/),
    );
  }
  const main = join(programs, 'node/typed/main.ts');

  test.each(['linked', 'inline'])('in a bundle with a source map that is %s', async (sourcemap) => {
    const outfile = join(scratchFolder(), 'my bundle.mjs');
    buildSync({ entryPoints: [main], outfile, bundle: true, format: 'esm', minifyWhitespace: true, sourcemap });
    expectTypedLines((await record(['node', outfile])).profile);
  });

  test('under tsx', async () => {
    expectTypedLines((await record([join(repository, 'node_modules/.bin/tsx'), main])).profile);
  });

  test('or none, where the text that ran cannot be found', async () => {
    const { profile } = await record([join(repository, 'node_modules/.bin/tsx'), '--no-cache', main]);
    expect([...chainsOf(hottest(profile, 'total', 'TurboFan'))]).toEqual(['']);
  });

  testWith(['node24/node'])('when Node strips the types', async () => {
    expectTypedLines((await record([tool('node24/node'), main])).profile);
  });
});

test('a process that SIGKILL ends keeps the code that it compiled last', async () => {
  const { profile, left } = await record(['node', kinds, '0.7', 'kill'], { code: 3 });
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
  expect(hottest(profile, 'count', 'TurboFan').percent).toBeGreaterThan(10);
  expect(left).toEqual([]);
});

test('worker threads are followed, and their logs removed', async () => {
  const { profile, left } = await record(['node', join(programs, 'node/threads.cjs')]);
  expect(shareOf(profile, /^inWorker$|top level threads/)).toBeGreaterThan(40);
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
  expect(left).toEqual(['inner']);
});

test('Node under another name is recognized', async () => {
  const renamed = join(scratchFolder(), 'server');
  cpSync(process.execPath, renamed);
  const { profile, left } = await record([renamed, kinds, '0.5']);
  expect(hottest(profile, 'count', 'TurboFan').percent).toBeGreaterThan(10);
  expect(left).toEqual([]);
});

describe('--pid', () => {
  const options = ['--duration', '0.7'];

  test('names the code of a process that writes a jitdump, and keeps the dump', async () => {
    const cwd = scratchFolder();
    const pid = await running(['node', '--perf-prof', kinds, '60'], { cwd });
    const { profile, left } = await record(pid, { options, cwd });
    expect(shareOf(profile, /^count$/)).toBeGreaterThan(10);
    expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
    expect(left).toContain(`jit-${pid}.dump`);
  });

  test('says how to start one that does not', async () => {
    const { profile } = await record(await running(['node', kinds, '60'], {}), { options });
    expect(profile.unresolvedPercent).toBeGreaterThan(30);
    expect(profile.notes.join()).toContain('Start it with `node --perf-prof`');
  });
});
