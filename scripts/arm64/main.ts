// Boots an emulated arm64 Linux, records C, Node and Java there with both samplers, and tests the recordings.
// With --update they become the fixtures. It needs Debian with qemu-system-arm, gcc-aarch64-linux-gnu,
// libc6-dev-arm64-cross, cpio and a JDK.
import { execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { decodeReport } from '../../src/storage/decode.ts';
import { encodeReport } from '../../src/storage/encode.ts';
import { makeDebianRoot } from './debian-root.ts';

const PROGRAMS = 'test/live/programs/split';
const OWN_FUNCTION = /^(Split\.)?(heavy|light|mix)\b/;
const FIXTURES = 'test/arm64/fixtures';
const work = resolve('.build/arm64');
const [root, kernel, initrd, recordings] = ['root', 'kernel', 'initrd', 'recordings'].map((name) =>
  join(work, name),
) as [string, string, string, string];

function run(program: string, ...words: string[]): void {
  execFileSync(program, words, { stdio: 'inherit' });
}

function installPrograms(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const [packed] = JSON.parse(execFileSync('npm', ['pack', '--json', '--pack-destination', work]).toString());
  const forArm64 = ['--cpu=arm64', '--os=linux', '--libc=glibc', '--ignore-scripts', '--no-audit', '--no-fund'];
  run('npm', 'install', '--prefix', folder, ...forArm64, join(work, packed.filename));
  run('aarch64-linux-gnu-gcc', '-O2', '-o', join(folder, 'split'), `${PROGRAMS}/split.c`);
  run('javac', '--release', '17', '-encoding', 'UTF-8', '-d', folder, `${PROGRAMS}/Split.java`);
  cpSync(`${PROGRAMS}/split.mjs`, join(folder, 'split.mjs'));
}

async function bootAndCollect(): Promise<void> {
  const machine = ['-machine', 'virt', '-cpu', 'neoverse-n1', '-smp', '2', '-m', '4G', '-nic', 'none'];
  const boot = ['-kernel', kernel, '-initrd', initrd, '-append', 'console=ttyAMA0 quiet panic=-1'];
  const qemu = spawn('qemu-system-aarch64', [...machine, ...boot, '-nographic', '-no-reboot'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  rmSync(recordings, { recursive: true, force: true });
  mkdirSync(recordings);
  for await (const line of createInterface(qemu.stdout)) {
    const [, name, base64] = /^@profile ([\w-]+) (\S+)/.exec(line) ?? [];
    if (base64) writeFileSync(join(recordings, `${name}.hotasm`), Buffer.from(base64, 'base64'));
    else console.log(line);
  }
}

/** Only our own functions keep their code: the rest is large, and belongs to other people. */
async function keepAsFixture(name: string): Promise<void> {
  const { profiles } = await decodeReport(name, readFileSync(join(recordings, name)));
  for (const func of profiles[0]!.functions) if (!OWN_FUNCTION.test(func.name)) Object.assign(func, { listing: null });
  mkdirSync(FIXTURES, { recursive: true });
  writeFileSync(join(FIXTURES, name), await encodeReport({ profiles, failures: [] }));
}

if (!existsSync(kernel)) makeDebianRoot(root, kernel, join(work, 'apt'));
installPrograms(join(root, 'opt'));
cpSync('scripts/arm64/init.sh', join(root, 'init'));
// The whole root is the initial RAM disk, so the kernel needs none of its modules.
execFileSync('sh', ['-c', 'find . | cpio --quiet --create --format newc >"$0"', initrd], { cwd: root });
await bootAndCollect();

process.env.HOTASM_ARM64_RECORDINGS = recordings;
run('npx', 'vitest', 'run', '--project', 'unit', 'test/arm64');
if (process.argv.includes('--update')) for (const name of readdirSync(recordings)) await keepAsFixture(name);
