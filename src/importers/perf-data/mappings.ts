// Completes the mappings of a perf.data with what lets the symbolizer find the right files.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { KERNEL_PID, type Mapping } from '../../model/events.ts';
import { attempt } from '../../runtimes/shared/files.ts';
import { injectedDumpName } from '../../runtimes/shared/injected.ts';

const KERNEL_IMAGE = '[kernel.kallsyms]';

export class MappingRepair {
  readonly #folder: string | null;
  readonly #writtenAt: number;
  readonly #withoutBuildId = new Map<string, Mapping[]>();
  readonly #changedSince = new Map<string, boolean>();
  readonly #dumpsFound = new Map<string, boolean>();

  /** `writtenAt` is when the recording's file was last written, in milliseconds of the wall clock. */
  constructor(folder: string | null, writtenAt: number) {
    this.#folder = folder;
    this.#writtenAt = writtenAt;
  }

  /** The mappings to pass on for one record. */
  repair(pid: number, mapping: Mapping): Mapping[] {
    const isKernel = pid === KERNEL_PID && mapping.path.startsWith(KERNEL_IMAGE);
    // Old versions of perf start the kernel at 0 or at a per-CPU variable; the offset is that of its first function.
    if (isKernel && mapping.start >= 0 && mapping.fileOffset !== 0) mapping.start = mapping.fileOffset;
    if (!(mapping.start < mapping.end)) return [];
    const instead = this.#insteadOfInjected(pid, mapping.path);
    if (instead) return instead;
    if (mapping.buildId === null && !mapping.path.startsWith('//')) {
      const key = isKernel ? KERNEL_IMAGE : mapping.path;
      const waiting = this.#withoutBuildId.get(key) ?? [];
      waiting.push(mapping);
      this.#withoutBuildId.set(key, waiting);
      // A rebuilt program often gets the inode of the one that it replaces.
      if (this.#hasChanged(mapping.path)) mapping.inode = null;
    }
    return [mapping];
  }

  /** Call this before the mappings so far are used. A pipe sends a build id only with its file's first sample. */
  applyBuildIds(buildIds: ReadonlyMap<string, string | null>): void {
    for (const [path, mappings] of this.#withoutBuildId) {
      const buildId = buildIds.get(path);
      if (!buildId) continue;
      for (const mapping of mappings) mapping.buildId = buildId;
      this.#withoutBuildId.delete(path);
    }
  }

  #hasChanged(path: string): boolean {
    if (!this.#changedSince.has(path)) {
      this.#changedSince.set(path, (attempt(() => statSync(path).ctimeMs) ?? 0) > this.#writtenAt);
    }
    return this.#changedSince.get(path)!;
  }

  /** `perf inject` drops the record that names a jitdump, which knows more than the files that were made from it. */
  #insteadOfInjected(pid: number, path: string): Mapping[] | null {
    const name = injectedDumpName(path);
    if (name === null) return null;
    const key = `${pid} ${name}`;
    if (this.#dumpsFound.has(key)) return this.#dumpsFound.get(key) ? [] : null;
    const places = [this.#folder ?? dirname(path), dirname(path)].map((folder) => join(folder, name));
    const found = places.find((place) => attempt(() => statSync(place).isFile()));
    this.#dumpsFound.set(key, found !== undefined);
    // No program runs code in its first page.
    return found ? [{ start: 1, end: 2, fileOffset: 0, path: found, buildId: null, inode: null }] : null;
  }
}
