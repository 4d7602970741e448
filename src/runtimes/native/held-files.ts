// Open descriptors keep a binary readable after it is deleted or renamed over. Nothing keeps one that is overwritten
// in place, so every read checks that the file is still as it was.
import { closeSync, constants, fstatSync, openSync, readSync, type Stats, statSync } from 'node:fs';
import type { ReadAt } from '../../formats/elf/file.ts';

/** A quarter of the lowest descriptor limit in common use. */
export const MAX_HELD_FILES = 256;

export interface HeldFile {
  readonly stats: Stats;
  /** Gives no bytes once the file has changed, or when it was let go and cannot be found again. */
  readonly read: ReadAt;
  /** A read has failed in that way. */
  lost: boolean;
  release(): void;
}

export class HeldFiles {
  /** The least recently read comes first. */
  private readonly descriptors = new Map<HeldFile, number>();
  private capacity = MAX_HELD_FILES;

  /** Null unless the path leads to a readable regular file. `lastingPath` finds it again after it was let go. */
  open(path: string, lastingPath: string = path): HeldFile | null {
    const descriptor = openRegularFile(path);
    if (descriptor === null) return null;
    const file: HeldFile = {
      stats: fstatSync(descriptor),
      lost: false,
      read: (position, length) => this.read(file, lastingPath, position, length),
      release: () => this.release(file),
    };
    this.hold(file, descriptor);
    return file;
  }

  /** Later reads still work on files that are in place, and hold nothing. */
  close(): void {
    this.capacity = 0;
    for (const file of this.descriptors.keys()) this.release(file);
  }

  private read(file: HeldFile, path: string, position: number, length: number): Uint8Array {
    const available = Math.min(length, file.stats.size - position);
    if (file.lost || !(position >= 0 && available > 0)) return new Uint8Array();
    const descriptor = this.descriptors.get(file) ?? openRegularFile(path);
    const bytes = descriptor === null ? null : readUnchanged(descriptor, file.stats, position, available);
    if (descriptor !== null) this.hold(file, descriptor);
    file.lost = bytes === null;
    return bytes ?? new Uint8Array();
  }

  private hold(file: HeldFile, descriptor: number): void {
    this.descriptors.delete(file);
    this.descriptors.set(file, descriptor);
    if (this.descriptors.size > this.capacity) this.release(this.descriptors.keys().next().value!);
  }

  private release(file: HeldFile): void {
    const descriptor = this.descriptors.get(file);
    if (descriptor !== undefined) closeSync(descriptor);
    this.descriptors.delete(file);
  }
}

/** Merely opening a device can have effects, and opening a FIFO waits for a writer. */
export function openRegularFile(path: string): number | null {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return null;
    return openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch {
    return null;
  }
}

function readUnchanged(descriptor: number, before: Stats, position: number, length: number): Uint8Array | null {
  try {
    const bytes = Buffer.allocUnsafeSlow(length);
    const count = readSync(descriptor, bytes, 0, length, position);
    const { ino, size, mtimeMs } = fstatSync(descriptor);
    return ino === before.ino && size === before.size && mtimeMs === before.mtimeMs ? bytes.subarray(0, count) : null;
  } catch {
    return null;
  }
}
