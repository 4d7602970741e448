import { closeSync, openSync, readSync } from 'node:fs';

export interface Schedule {
  /** Nanoseconds on a CPU. For a running thread it lags by up to a scheduler tick. */
  cpuTime: number;
  /** How often it has been put on a CPU. */
  slices: number;
}

const buffer = Buffer.alloc(1024);

/** Reads one thread's scheduling state again and again, through files that stay open. */
export class ThreadProbe {
  readonly #folder: string;
  readonly #fds = new Map<string, number>();

  constructor(pid: number, tid: number) {
    this.#folder = `/proc/${pid}/task/${tid}`;
  }

  /** `runnable` is true on a CPU and while waiting for one. Null when the thread is gone. */
  state(): { name: string; runnable: boolean } | null {
    const stat = this.#read('stat');
    const nameEnd = stat.lastIndexOf(')');
    return nameEnd < 0
      ? null
      : { name: stat.slice(stat.indexOf('(') + 1, nameEnd), runnable: stat[nameEnd + 2] === 'R' };
  }

  /** Null when the thread is gone, or the kernel keeps no such account. */
  schedule(): Schedule | null {
    const [cpuTime = 0, , slices] = this.#read('schedstat').split(' ').map(Number);
    return slices === undefined ? null : { cpuTime, slices };
  }

  close(): void {
    for (const fd of this.#fds.values()) closeSync(fd);
    this.#fds.clear();
  }

  #read(name: string): string {
    try {
      if (!this.#fds.has(name)) this.#fds.set(name, openSync(`${this.#folder}/${name}`, 'r'));
      return buffer.toString('utf8', 0, readSync(this.#fds.get(name)!, buffer, 0, buffer.length, 0));
    } catch {
      return '';
    }
  }
}
