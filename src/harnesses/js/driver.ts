// The process in which a JavaScript benchmark runs. Its one argument is a Task, as JSON.
import { openSync, readSync, writeFileSync, writeSync } from 'node:fs';
import { register } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { builtFile } from '../../model/built-file.ts';
import { HotasmError } from '../../model/errors.ts';
import type { ListedCase, Listing } from '../listing.ts';
import { type Message, PROBE_VARIABLE } from '../messages.ts';
import { casesOf } from './cases.ts';
import { measure } from './measure.ts';
import type { Settings } from './settings.ts';

// This file is also the module of hooks that it registers.
export { initialize, load, resolve } from './loader.ts';

/** `folder` takes the compiled TypeScript. */
export type Task = { path: string; folder: string } & ({ listTo: string } | { index: number; settings: Settings });

/** With nothing to connect to, the benchmark runs unprofiled and its messages are printed. */
function connect(folder: string | undefined): (message: Message) => void {
  if (!folder) return (message) => console.log(JSON.stringify(message));
  const messages = openSync(join(folder, 'messages'), 'w');
  const replies = openSync(join(folder, 'replies'), 'r');
  const reply = new Uint8Array(1);
  return (message) => {
    writeSync(messages, `${JSON.stringify(message)}\n`);
    if (message.type === 'begin' || message.type === 'end') readSync(replies, reply);
  };
}

function listing(namespace: Record<string, unknown>): Listing<ListedCase> {
  try {
    return { cases: casesOf(namespace).map(({ run: _run, values: _values, ...listed }) => listed) };
  } catch (error) {
    if (error instanceof HotasmError) return { refused: error.message };
    throw error;
  }
}

async function main(task: Task): Promise<never> {
  process.setSourceMapsEnabled(true);
  register(pathToFileURL(builtFile('js-driver.js')), { data: task.folder });
  const namespace = await import(pathToFileURL(task.path).href).catch((error: NodeJS.ErrnoException) => {
    // Only Node's own report of an uncaught error says where a syntax error in JavaScript is.
    if (error?.name !== 'CompileError' && error?.code !== 'ERR_MODULE_NOT_FOUND') throw error;
    console.error(error.message);
    process.exit(1);
  });
  if ('listTo' in task) {
    writeFileSync(task.listTo, JSON.stringify(listing(namespace)));
    process.exit(0);
  }
  const send = connect(process.env[PROBE_VARIABLE]);
  const fail = (error: unknown): never => {
    send({ type: 'failure', text: typeof error === 'string' ? error : inspect(error) });
    process.exit(1);
  };
  process.on('uncaughtException', fail);
  process.on('beforeExit', () => fail('The benchmark waits for a promise that nothing will settle.'));
  await measure(casesOf(namespace)[task.index]!, task.settings, send).catch(fail);
  // Timers and servers that the set-up left would keep the process alive.
  process.exit(0);
}

if (isMainThread) void main(JSON.parse(process.argv.splice(2)[0]!));
