import { accessSync, constants } from 'node:fs';
import type { LaunchContext } from '../../model/code.ts';
import { attempt, processVariable, readProcessFile } from '../shared/files.ts';

/** Said twice, in both of its spellings, so that it can be told from the user's own flag. */
const DUMP_FLAGS = '--perf_prof --perf-prof';
const MAP_FLAG = '--perf-basic-prof';
const OUR_FLAGS = new RegExp(`${DUMP_FLAGS}( ${MAP_FLAG})?`, 'g');
/** The flags whose output is V8's log. */
const USES_LOG =
  'prof|prof-cpp|ll-prof|logfile|trace-ic|trace-maps|' +
  'log(-(all|code[\\w-]*|deopt|ic|maps[\\w-]*|function-events|source-[\\w-]+|[\\w-]*timer-events|feedback-vector))?';

/** Which of V8's files a process writes only because hotasm asked. */
export interface Unwanted {
  dump: boolean;
  map: boolean;
  log: boolean;
}

/** V8 can write its jitdump only to the working folder. Where that is read-only, a perf map in /tmp gives the names. */
export function nodeEnvironment({ env, cwd = '.' }: Pick<LaunchContext, 'env' | 'cwd'>): Record<string, string> {
  const readOnly = attempt(() => accessSync(cwd, constants.W_OK)) === null;
  const flags = [env.NODE_OPTIONS, DUMP_FLAGS, readOnly && MAP_FLAG];
  return { NODE_OPTIONS: flags.filter(Boolean).join(' ') };
}

/** What follows the script is the script's own, such as `--log`. A word after an option may be that option's value. */
function nodeOptionsIn(commandLine: string): string[] {
  const words = commandLine.split('\0');
  const script = words.findIndex(
    (word, index) => word === '--' || (index > 0 && !word.startsWith('-') && !/^-[^=]*$/.test(words[index - 1]!)),
  );
  return script < 0 ? words : words.slice(0, script);
}

/** Of a process that has already exited, only the command and environment that hotasm was given are known. */
export function unwantedFiles(pid: number): Unwanted {
  const variable = processVariable(pid, 'NODE_OPTIONS');
  const command = readProcessFile(pid, 'cmdline');
  const options = variable ?? (command ? '' : nodeEnvironment({ env: process.env }).NODE_OPTIONS!);
  const ours = options.match(OUR_FLAGS)?.join(' ') ?? '';
  const own = `${options} ${(command ? nodeOptionsIn(command) : process.argv).join(' ')}`
    .replace(OUR_FLAGS, '')
    .replaceAll('_', '-');
  const lacks = (flag: string): boolean => !new RegExp(`(^|[\\s\\0"'=])--(${flag})($|[\\s\\0"'=])`).test(own);
  return {
    dump: ours !== '' && lacks('perf-prof(-unwinding-info)?'),
    map: ours.includes(MAP_FLAG) && lacks('perf-basic-prof(-only-functions)?'),
    log: ours !== '' && lacks(USES_LOG),
  };
}
