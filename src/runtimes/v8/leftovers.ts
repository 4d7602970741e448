import { readlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Time } from '../../model/address.ts';
import type { AnnouncedCode } from '../shared/announced-code.ts';
import { attempt, filesMatching, removeFile } from '../shared/files.ts';
import { type Unwanted, unwantedFiles } from './launch.ts';

const SWEEP_INTERVAL = 250e6;

export function logsIn(folder: string, pid: number | string): string[] {
  return filesMatching(folder, new RegExp(`^isolate-0x[0-9a-f]+-${pid}-v8\\.log$`));
}

/**
 * Deletes what V8 writes into the user's folders at our request: its dump, and a log for each thread. They go as soon
 * as they are open, so that the program does not come upon them, and they do not outlast a hotasm that is killed.
 */
export class Leftovers {
  readonly #pid: number;
  readonly #code: AnnouncedCode;
  readonly #unwanted: Unwanted;
  readonly #removed = new Set<string>();
  /** A worker's log goes to the working folder of the moment. */
  readonly #folders = new Set<string>();
  #nextSweep: Time = 0;

  constructor(pid: number, code: AnnouncedCode) {
    this.#pid = pid;
    this.#code = code;
    this.#unwanted = unwantedFiles(pid);
  }

  removeSome(now: Time): void {
    const folder = attempt(() => readlinkSync(`/proc/${this.#pid}/cwd`));
    if (folder !== null) this.#folders.add(folder);
    if (!this.#removeAnnouncements() && now < this.#nextSweep) return;
    this.#nextSweep = now + SWEEP_INTERVAL;
    this.#removeLogs();
  }

  removeAll(): void {
    this.#removeAnnouncements();
    this.#removeLogs();
    // A process that could write its dump after all has a map that was never opened.
    if (this.#unwanted.map) removeFile(`/tmp/perf-${this.#pid}.map`);
  }

  /** Returns whether there were new ones. */
  #removeAnnouncements(): boolean {
    const { dumps, map } = this.#code;
    const before = this.#removed.size;
    for (const path of dumps.keys()) {
      this.#folders.add(dirname(path));
      this.#removeOnce(path, this.#unwanted.dump);
    }
    if (map.path !== null) this.#removeOnce(map.path, this.#unwanted.map);
    return this.#removed.size > before;
  }

  #removeOnce(path: string, unwanted: boolean): void {
    if (unwanted && !this.#removed.has(path)) removeFile(path);
    this.#removed.add(path);
  }

  #removeLogs(): void {
    if (!this.#unwanted.log) return;
    for (const folder of this.#folders) for (const path of logsIn(folder, this.#pid)) removeFile(path);
  }
}
