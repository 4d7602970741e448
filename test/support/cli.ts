import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inject, onTestFinished } from 'vitest';

export const builtFolder: string = inject('builtFolder');
export const cliPath = join(builtFolder, 'cli.js');
export const repository = join(import.meta.dirname, '../..');

/** An empty folder that is deleted when the current test ends. */
export function scratchFolder(prefix = 'hotasm-test-') {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts a program. `done` gives its exit code and output; `env` adds to this process's. */
export function start(command, args, { env = {}, input = '', ...options } = {}) {
  const child = spawn(command, args, { ...options, env: { ...process.env, NO_COLOR: '1', ...env } });
  const stdout = [];
  const stderr = [];
  child.stdout.on('data', (chunk) => stdout.push(chunk));
  child.stderr.on('data', (chunk) => stderr.push(chunk));
  child.stdin.on('error', () => {}).end(input);
  const done = new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code, signal) => {
      const bytes = Buffer.concat(stdout);
      resolve({ code, signal, bytes, stdout: bytes.toString(), stderr: Buffer.concat(stderr).toString() });
    });
  });
  return { child, done };
}

export function hotasm(args, options = {}) {
  return start(process.execPath, [cliPath, ...args], options).done;
}

/** Runs a hotasm command with `--format json`, in a scratch folder unless `cwd` is given; it must exit 0. */
export async function hotasmJson([command, ...args], options = {}) {
  const result = await hotasm([command, '--format', 'json', ...args], { cwd: scratchFolder(), ...options });
  if (result.code !== 0) throw new Error(`hotasm ${command} exited with ${result.code}:\n${result.stderr}`);
  return JSON.parse(result.stdout);
}
