// V8 writes its jitdump and its logs into the user's working folder.
import { chmodSync, cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.ts';
import { shareOf } from '../../support/oracles.ts';
import { openFolder, startUnprivileged } from '../../support/unprivileged.ts';
import { profileIn } from '../../support/watch.ts';
import { programs, record } from './support.ts';

const kinds = join(programs, 'node/kinds.cjs');
const [DUMP, LOG] = [/^jit-\d+\.dump$/, /^isolate-.*-v8\.log$/].map((pattern) => expect.stringMatching(pattern));

test('a script behind npm is followed, with the NODE_OPTIONS that the user set', async () => {
  const cwd = scratchFolder();
  const scripts = { start: `node -p "Error.stackTraceLimit" && node "${kinds}" 0.7` };
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ scripts }));
  const env = {
    NODE_OPTIONS: '--stack-trace-limit=77',
    NODE_DISABLE_COMPILE_CACHE: '1',
    npm_config_update_notifier: 'false',
  };
  const { profile, left, stderr } = await record(['npm', 'start'], { cwd, env });
  expect(stderr).toMatch(/^77$/m);
  expect(shareOf(profile, /^count$/)).toBeGreaterThan(5);
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
  expect(left).toEqual(['package.json']);
});

test.each([
  ['perf', 200],
  ['ptrace', 30],
])('short-lived children leave nothing under the %s sampler', async (sampler, count) => {
  const script = `for i in $(seq ${count}); do node -e 0; done; node --version`;
  const { profile, left } = await record(['sh', '-c', script], {
    options: ['--sampler', sampler, '--frequency', '499'],
  });
  expect(left).toEqual([]);
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
  expect(profile.notes.join()).not.toContain('jitdump');
});

test.each([
  ['--perf-prof on the command line', ['node', '--perf-prof', kinds, '0.1'], DUMP],
  ['--perf-prof in NODE_OPTIONS', ['sh', '-c', 'NODE_OPTIONS="$NODE_OPTIONS --perf-prof" node -e 0'], DUMP],
  ['--prof', ['node', '--prof', kinds, '0.1'], LOG],
])('the file that the user asks for with %s is kept', async (_, command, kept) => {
  expect((await record(command)).left).toEqual([kept]);
});

test("a script's own --log is not taken for V8's", async () => {
  expect((await record(['node', kinds, '0.3', '--log'])).left).toEqual([]);
});

test.each(['marked.cjs', 'marked.mjs'])('%s has its source lines despite a byte-order mark', async (file) => {
  const cwd = scratchFolder();
  const line = 'function spin() { let x = 1; for (let i = 0; i < 2e8; i++) x = (x * 31 + i) | 0; return x; }';
  writeFileSync(join(cwd, file), `\ufeff${line}\r\nspin();\r\n`);
  const { profile } = await record(['node', file], { cwd });
  const scopes = profile.functions[0].instructions.flatMap((instruction) => instruction.scopes);
  expect(scopes).toContainEqual(expect.objectContaining({ method: 'spin', line: 1 }));
});

test('a script that drops NODE_OPTIONS is named as the cause', async () => {
  const { profile } = await record(['env', '-u', 'NODE_OPTIONS', 'node', kinds, '0.3']);
  expect(profile.notes.join()).toContain('no script drops or replaces NODE_OPTIONS');
});

test('in a read-only working folder the code is named from a perf map, which is removed', async () => {
  const cwd = openFolder();
  cpSync(kinds, join(cwd, 'kinds.cjs'));
  chmodSync(cwd, 0o555);
  const args = [
    'record',
    '--format',
    'json',
    '--save',
    join(openFolder(), 'a.hotasm'),
    '--',
    'node',
    'kinds.cjs',
    '0.7',
  ];
  const result = await startUnprivileged(args, { cwd }).done;
  chmodSync(cwd, 0o755);
  const profile = profileIn(result);
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
  expect(profile.functions.find(({ name }) => name === 'count').instructions.length).toBeGreaterThan(10);
  expect(existsSync(`/tmp/perf-${/ready (\d+)/.exec(result.stderr)[1]}.map`)).toBe(false);
});
