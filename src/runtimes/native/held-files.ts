// Open descriptors keep a binary readable after it is deleted or renamed over. Nothing keeps one that is overwritten
// in place, so every read checks that the file is still as it was.
import { closeSync, fstatSync, readSync, type Stats } from 'node:fs';
import type { ReadAt } from '../../formats/elf/file.ts';
import { openRegularFile } from '../shared/files.ts';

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

/** Shared by all recordings, whose listings may be read long after they end. The least recently read comes first. */
const descriptors = new Map<HeldFile, number>();
const abandoned = new FinalizationRegistry<HeldFile[]>((files) => {
  for (const file of files) release(file);
});

/** The files of one recording, which are held until nothing refers to this any more. */
export class HeldFiles {
  private readonly opened: HeldFile[] = [];

  constructor() {
    abandoned.register(this, this.opened);
  }

  /** Null unless the path leads to a readable regular file. `lastingPath` finds it again after it was let go. */
  open(path: string, lastingPath: string = path): HeldFile | null {
    const descriptor = openRegularFile(path);
    if (descriptor === null) return null;
    this.opened.push(heldFile(descriptor, lastingPath));
    return this.opened.at(-1)!;
  }
}

function heldFile(descriptor: number, path: string): HeldFile {
  const file: HeldFile = {
    stats: fstatSync(descriptor),
    lost: false,
    read: (position, length) => read(file, path, position, length),
    release: () => release(file),
  };
  hold(file, descriptor);
  return file;
}

function read(file: HeldFile, path: string, position: number, length: number): Uint8Array {
  const available = Math.min(length, file.stats.size - position);
  if (file.lost || !(position >= 0 && available > 0)) return new Uint8Array();
  const descriptor = descriptors.get(file) ?? openRegularFile(path);
  const bytes = descriptor === null ? null : readUnchanged(descriptor, file.stats, position, available);
  if (descriptor !== null) hold(file, descriptor);
  file.lost = bytes === null;
  return bytes ?? new Uint8Array();
}

function hold(file: HeldFile, descriptor: number): void {
  descriptors.delete(file);
  descriptors.set(file, descriptor);
  if (descriptors.size > MAX_HELD_FILES) release(descriptors.keys().next().value!);
}

function release(file: HeldFile): void {
  const descriptor = descriptors.get(file);
  if (descriptor !== undefined) closeSync(descriptor);
  descriptors.delete(file);
}

function readUnchanged(descriptor: number, before: Stats, position: number, length: number): Uint8Array | null {
  try {
    const bytes = Buffer.allocUnsafe(length);
    const count = readSync(descriptor, bytes, 0, length, position);
    const { ino, size, mtimeMs } = fstatSync(descriptor);
    return ino === before.ino && size === before.size && mtimeMs === before.mtimeMs ? bytes.subarray(0, count) : null;
  } catch {
    return null;
  }
}
