import type { Address, Time } from '../model/address.ts';
import type { Located } from '../model/code.ts';
import { KERNEL_PID, type Mapping } from '../model/events.ts';
import { ProcessImage, type Surroundings } from './process-image.ts';

/** The processes and threads of a recording over time. Changes must arrive in order of time. */
export class ProcessTable {
  readonly #surroundings: Surroundings;
  readonly #kernel: ProcessImage;
  /** Oldest first. */
  readonly #imagesByPid = new Map<number, ProcessImage[]>();
  /** Those that have not been released. */
  readonly #open = new Set<ProcessImage>();
  readonly #threadNames = new Map<number, string>();

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
    this.#kernel = new ProcessImage(KERNEL_PID, 0, { ...surroundings, runtimes: [], openMemory: null }, null);
  }

  get openImages(): ProcessImage[] {
    return [...this.#open];
  }

  imagesOf(pid: number): readonly ProcessImage[] {
    return this.#imagesByPid.get(pid) ?? [];
  }

  imageAt(pid: number, time: Time): ProcessImage {
    const images = this.#imagesByPid.get(pid);
    if (!images) return this.#begin(pid, 0, null);
    let index = images.length - 1;
    while (index > 0 && images[index]!.startedAt > time) index--;
    return images[index]!;
  }

  threadName(pid: number, tid: number): string {
    return this.#threadNames.get(tid) ?? this.#threadNames.get(pid) ?? `thread ${tid}`;
  }

  locateInKernel(address: Address): Located | null {
    return this.#kernel.locate(address, 0) ?? (address < 0 ? this.#surroundings.native.findKernel(address) : null);
  }

  map(pid: number, time: Time, mapping: Mapping): void {
    (pid === KERNEL_PID ? this.#kernel : this.imageAt(pid, time)).map(mapping, time);
  }

  fork(pid: number, tid: number, parentPid: number, parentTid: number, time: Time): void {
    const inheritedName = this.#threadNames.get(parentTid);
    if (inheritedName !== undefined) this.#threadNames.set(tid, inheritedName);
    const parent = this.#imagesByPid.get(parentPid)?.at(-1);
    const image =
      pid === parentPid || pid !== tid
        ? this.imageAt(pid, time)
        : this.#begin(pid, time, parent && this.#open.has(parent) ? parent : null);
    image.liveThreads.add(tid);
  }

  name(pid: number, tid: number, time: Time, name: string, exec: boolean): void {
    this.#threadNames.set(tid, name);
    (exec ? this.#begin(pid, time, null) : this.imageAt(pid, time)).liveThreads.add(tid);
  }

  exit(pid: number, tid: number, time: Time): void {
    const image = this.imageAt(pid, time);
    if (image.liveThreads.delete(tid) && image.liveThreads.size === 0) image.ended = true;
  }

  /** Call this only after a last refresh, and after their samples have been named. */
  releaseEnded(): void {
    for (const image of this.#open) {
      if (!image.ended) continue;
      this.#open.delete(image);
      image.release();
    }
  }

  #begin(pid: number, time: Time, parent: ProcessImage | null): ProcessImage {
    const images = this.#imagesByPid.get(pid) ?? [];
    const previous = images.at(-1);
    if (previous) {
      previous.replacedAt = time;
      previous.ended = true;
      // Its pid now leads to another program's memory.
      previous.memory?.close();
    }
    const image = new ProcessImage(pid, time, this.#surroundings, parent);
    images.push(image);
    this.#imagesByPid.set(pid, images);
    this.#open.add(image);
    return image;
  }
}
