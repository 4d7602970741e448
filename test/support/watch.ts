import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

/** Resolves to the pid in a program's line `<word> <pid>`, once it is printed on either stream. */
export function announced(child, word: string): Promise<number> {
  return new Promise((resolve, reject) => {
    let text = '';
    const read = (chunk) => {
      text += chunk;
      const pid = new RegExp(`^${word} (\\d+)\\n`, 'm').exec(text)?.[1];
      if (pid) resolve(Number(pid));
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    child.on('close', () => reject(new Error(`The program never said "${word}":\n${text}`)));
  });
}

/** The kernel's letter for the state of a process; null once it has exited. */
export function stateOf(pid: number) {
  try {
    const state = /^State:\s(\w)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
    return state === 'Z' ? null : state;
  } catch {
    return null;
  }
}

export function expectNoStackTrace({ stderr }) {
  expect(stderr).not.toMatch(/^\s+at |This is a bug/m);
}

/** The profile in the output of a command that ran with `--format json`. */
export function profileIn(result, code = 0) {
  expect(result.code, result.stderr).toBe(code);
  expectNoStackTrace(result);
  return JSON.parse(result.stdout).profiles[0];
}
