import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from './cli.ts';

const SETTINGS = ['user.name=test', 'user.email=test@example.invalid', 'protocol.file.allow=always', 'gc.auto=0'];

export function git(cwd, ...args) {
  const settings = SETTINGS.flatMap((setting) => ['-c', setting]);
  return execFileSync('git', [...settings, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A scratch repository on `main`, with one commit for each set of files. */
export function repositoryWith(...commits) {
  const folder = scratchFolder();
  git(folder, 'init', '--initial-branch=main');
  for (const files of commits) {
    writeFiles(folder, files);
    git(folder, 'add', '--all');
    git(folder, 'commit', '--message=change');
  }
  return folder;
}

/** The time and content of everything under a folder, .git included. */
export function stateOf(folder) {
  const describe = (name) => {
    const stats = lstatSync(join(folder, name));
    const content = stats.isFile() ? readFileSync(join(folder, name)) : '';
    return `${name} ${stats.mtimeMs} ${createHash('sha1').update(content).digest('hex')}`;
  };
  return readdirSync(folder, { recursive: true }).sort().map(describe);
}
