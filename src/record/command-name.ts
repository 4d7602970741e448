import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';

const SCRIPT = /^[^-].*\.([cm]?[jt]s|dll|jar|java|csproj|py|rb|lua|sh)$/;
const MAIN_CLASS = /^([\w.]+\/)?([a-z]\w*\.)*[A-Z]\w*$/;
const NAMES_A_LIBRARY = /^(-cp|-classpath|--class-path|-r|--require|--import)$/;

/** `node server.js`. Other arguments are left out, since they can hold secrets and a profile is passed on. */
export function commandName([program = '', ...rest]: readonly string[], cwd = '.'): string {
  const isJava = /^java/.test(basename(program));
  // The text after `sh -c`, or a URL, may end as a script's name does.
  const isScript = (word: string): boolean => SCRIPT.test(word) && existsSync(resolve(cwd, word));
  const subject = rest.find(
    (word, index) =>
      !NAMES_A_LIBRARY.test(rest[index - 1] ?? '') && (isScript(word) || (isJava && MAIN_CLASS.test(word))),
  );
  return [program, subject].flatMap((part) => (part ? basename(part) : [])).join(' ');
}
