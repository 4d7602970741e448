import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Message } from '../harnesses/messages.ts';
import { runTool } from '../harnesses/tool.ts';
import { HotasmError } from '../model/errors.ts';

export interface ProbePipes {
  /** Replies to each message that needs it once `receive` has returned. Resolves after `end`, when all is read. */
  listen(receive: (message: Message) => void): Promise<void>;
  /** Call it when the benchmark's processes are gone. */
  end(): void;
}

/** Named pipes, since every runtime can open one as a file, however far down the process tree it runs. */
export async function openProbePipes(folder: string): Promise<ProbePipes> {
  const paths = [join(folder, 'messages'), join(folder, 'replies')];
  const { ok, output } = await runTool(['mkfifo', ...paths]);
  if (!ok) throw new HotasmError('failure', `${output.trim()}. Set TMPDIR to a folder on a local file system.`);
  // Holding both ends keeps the pipes open from one of a harness's processes to the next.
  const [messages, replies] = paths.map((path) => openSync(path, constants.O_RDWR | constants.O_NONBLOCK));
  const reader = new Socket({ fd: openSync(paths[0]!, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  let open = true;
  return {
    async listen(receive): Promise<void> {
      for await (const line of createInterface(reader)) {
        const message: Message = JSON.parse(line);
        receive(message);
        if (open && (message.type === 'begin' || message.type === 'end')) writeSync(replies!, '\n');
      }
    },
    end(): void {
      open = false;
      closeSync(messages!);
      closeSync(replies!);
      reader.resume();
    },
  };
}
