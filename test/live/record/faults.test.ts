import { chmodSync, cpSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { cliPath, hotasm, hotasmJson, scratchFolder, start } from '../../support/cli.ts';
import { shareOf } from '../../support/oracles.ts';
import { compiledC, SPLIT } from '../../support/programs.ts';
import { testWith } from '../../support/toolchains.ts';
import { openFolder, startUnprivileged } from '../../support/unprivileged.ts';
import { announced, expectNoStackTrace, profileIn } from '../../support/watch.ts';

const withGcc = testWith(['gcc']);
const subject = () => compiledC('faults/subject.c');

/** `second` or `heavy` has three quarters of what it and its partner took. */
function expectThreeQuarters(profile, room = 5) {
  const [small, large] = [shareOf(profile, /^(first|light)\b/), shareOf(profile, /^(second|heavy)\b/)];
  expect(small + large).toBeGreaterThan(60);
  expect(Math.abs((100 * large) / (small + large) - 75)).toBeLessThan(room);
}

describe.each(['perf', 'ptrace'])('with the %s sampler', (sampler) => {
  const record = async (command) => (await hotasmJson(['record', '--sampler', sampler, '--', ...command])).profiles[0];

  withGcc('500 threads are all counted', async () => {
    const profile = await record([subject(), 'threads']);
    // So many threads crowd the ptrace sampler off the CPU. What it misses must not swell the other shares.
    expect(Math.abs(shareOf(profile, /^first$/) - 25)).toBeLessThan(6);
    expect(shareOf(profile, sampler === 'perf' ? /^second$/ : /^(second|\[unresolved\])$/)).toBeGreaterThan(60);
    expect(profile.threads[0].count).toBeGreaterThan(400);
  });

  withGcc('200 short-lived children are all counted', async () => {
    const profile = await record([subject(), 'children']);
    expectThreeQuarters(profile, 8);
    expect(profile.unresolvedPercent).toBeLessThan(sampler === 'perf' ? 0.5 : 10);
  });

  withGcc('threads that sleep take no share', async () => {
    const profile = await record([subject(), 'sleepers']);
    expect(shareOf(profile, /^first$/)).toBeGreaterThan(75);
  });

  test('two runs at once in one folder keep apart', async () => {
    const cwd = scratchFolder();
    const args = ['record', '--sampler', sampler, '--', ...SPLIT.node(30_000)];
    for (const { profiles } of await Promise.all([hotasmJson(args, { cwd }), hotasmJson(args, { cwd })])) {
      expectThreeQuarters(profiles[0], 7);
    }
    expect(readdirSync(cwd).sort()).toEqual(['node-split-2.hotasm', 'node-split.hotasm']);
  });
});

testWith(['gcc', 'dotnet', 'java', 'javac'])('paths may hold spaces, quotes and any letters', async () => {
  const cwd = join(scratchFolder(), `mes "tests" d'été 測定`);
  const temporary = join(cwd, 'tmp é');
  mkdirSync(temporary, { recursive: true });
  cpSync(SPLIT.c(0)[0], join(cwd, 'né ici'));
  cpSync(SPLIT.node(0)[1], join(cwd, 'né ici.mjs'));
  const commands = [['./né ici', '10000'], ['node', 'né ici.mjs', '10000'], SPLIT.dotnet(10_000), SPLIT.java(20_000)];
  for (const command of commands) {
    const options = { cwd, env: { TMPDIR: temporary } };
    const { profiles } = await hotasmJson(['record', '--save', 'mon profil é.hotasm', '--', ...command], options);
    expect(profiles[0].functions[0].name).toMatch(/heavy/);
    expect(readdirSync(temporary)).toEqual([]);
  }
  expect(readdirSync(cwd).sort()).toEqual(['mon profil é.hotasm', 'né ici', 'né ici.mjs', 'tmp é']);
});

withGcc('a ring that overflows has its losses counted', async () => {
  const args = [cliPath, 'record', '-f', 'json', '-F', '20000', '-e', 'cpu-clock', '--', subject(), 'phases'];
  const { child, done } = start(process.execPath, [...args, '100', '4500'], { cwd: scratchFolder() });
  const finished = announced(child, 'done');
  await announced(child, 'ready');
  child.kill('SIGSTOP');
  await finished;
  child.kill('SIGCONT');
  const { events, notes } = profileIn(await done);
  const { samples, lost, frequency } = events[0];
  expect(lost).toBeGreaterThan(0);
  expect(Math.abs((samples + lost) / frequency / 4.6 - 1)).toBeLessThan(0.25);
  expect(notes.join()).toMatch(/lost.*--frequency/);
});

withGcc('a low limit on locked memory shrinks the buffers, and with none left ptrace takes over', async () => {
  const wrapper = ['sh', '-c', 'ulimit -l 0 && exec "$@"', 'sh'];
  const record = (command) => startUnprivileged(['record', '-f', 'json', '--', ...command], { wrapper });
  const holder = record([subject(), 'phases', '0', '60000']);
  await announced(holder.child, 'ready');
  const squeezed = profileIn(await record(SPLIT.c(30_000)).done);
  holder.child.kill('SIGINT');
  expect(profileIn(await holder.done, 130).sampler).toBe('perf');
  expect(squeezed).toMatchObject({ sampler: 'ptrace', notes: [expect.stringContaining('ulimit -l')] });
  expectThreeQuarters(squeezed, 7);
});

test('an unwritable folder is refused before the program runs', async () => {
  const [cwd, elsewhere] = [scratchFolder(), openFolder()];
  chmodSync(cwd, 0o555);
  const refused = await startUnprivileged(['record', '--', 'touch', join(elsewhere, 'ran')], { cwd }).done;
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/may not write there.*--save/) });
  expect(readdirSync(elsewhere)).toEqual([]);

  const options = { env: { TMPDIR: cwd } };
  const noTemporary = await startUnprivileged(['record', '--', 'true'], options).done;
  expect(noTemporary).toMatchObject({ code: 3, stderr: expect.stringContaining('TMPDIR') });
});

/** Runs hotasm where `$FULL` is a disk with no space left, in a mount namespace of its own. Lists it afterwards. */
function withFullDisk(script, args) {
  const fill = 'mount -t tmpfs -o size=16k disk "$FULL" && { cat /dev/zero >"$FULL/filler" 2>/dev/null || :; }';
  const whole = `${fill} && ${script} "$@"; code=$?; echo "left: $(ls -A "$FULL")" >&2; exit $code`;
  const command = ['--map-root-user', '--mount', 'sh', '-c', whole, 'sh', process.execPath, cliPath, ...args];
  return start('unshare', command, { cwd: scratchFolder(), env: { FULL: scratchFolder() } }).done;
}

testWith(['gcc', 'unshare'])('a full disk loses the save but not the report, and keeps no part of a file', async () => {
  const result = await withFullDisk('cd "$FULL" &&', ['record', '-f', 'json', '--', ...SPLIT.c(20_000)]);
  expectThreeQuarters(profileIn(result, 3));
  expect(result.stderr).toMatch(/the disk is full[\s\S]*left: filler\n$/);
});

testWith(['dotnet', 'unshare'])(
  'a full temporary disk leaves code unresolved, says why, and misnames none',
  async () => {
    const result = await withFullDisk('TMPDIR="$FULL"', ['record', '-f', 'json', '--', ...SPLIT.dotnet(20_000)]);
    const profile = profileIn(result);
    expect(profile.unresolvedPercent).toBeGreaterThan(70);
    expect(profile.notes.join()).toMatch(/full/);
    expect(result.stderr).toMatch(/left: filler\n$/);
  },
);

withGcc('a report that cannot be written is an error, and the profile is still saved', async () => {
  const cwd = scratchFolder();
  const result = await hotasm(['record', '--out', '/dev/full', '--', ...SPLIT.c(1000)], { cwd });
  expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining('the disk is full') });
  expect(readdirSync(cwd)).toEqual(['split.hotasm']);
});

withGcc('a closed pipe is no failure, and the profile is still saved', async () => {
  const cwd = scratchFolder();
  const { child, done } = start(process.execPath, [cliPath, 'record', '-f', 'json', '--', ...SPLIT.c(5000)], { cwd });
  await sleep(1);
  child.stdout.destroy();
  const result = await done;
  expectNoStackTrace(result);
  expect(result.code).toBe(0);
  expectThreeQuarters((await hotasmJson(['report', join(cwd, 'split.hotasm')])).profiles[0], 8);
});
