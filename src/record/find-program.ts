import { statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { HotasmError } from '../model/errors.ts';
import { isProgram } from '../model/is-program.ts';
import type { Launch } from './types.ts';

const INTERPRETERS: [RegExp, string][] = [
  [/\.[cm]?[jt]s$/, 'node'],
  [/\.dll$/, 'dotnet'],
  [/\.jar$/, 'java -jar'],
  [/\.java$/, 'java'],
];

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Says why a command cannot be run, before anything is started. */
export function requireProgram({ command: [name = ''], env, cwd = '.' }: Launch): void {
  const folders = name.includes('/') ? [''] : (env.PATH ?? '/usr/bin:/bin').split(delimiter);
  if (folders.some((folder) => isProgram(resolve(cwd, folder, name)))) return;

  const local = resolve(cwd, name);
  const interpreter = INTERPRETERS.find(([ending]) => ending.test(name))?.[1];
  let message = `There is no program named "${name}". Check its spelling and PATH, or give its full path.`;
  if (isProgram(local)) message = `"${name}" is not on PATH. To run the one in this folder, write ./${name}.`;
  else if (isFile(local) && interpreter) message = `"${name}" is not a program. Write: ${interpreter} ${name}`;
  else if (isFile(local)) message = `"${name}" is not executable. Run chmod +x on it, or name its interpreter first.`;
  else if (/\s/.test(name)) message = `There is no program named "${name}". Leave out the quotes, or use sh -c.`;
  throw new HotasmError('input', message);
}
