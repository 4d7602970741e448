// tsx compiles TypeScript in memory and runs it under the source's own name. The text that V8 ran, and the source map
// back from it, exist only in its cache.
import { readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt, filesMatching } from '../shared/files.ts';

/** Which one depends on its version. */
const FOLDERS = ['tsx-cache', 'tsx'];
const ENTRY = /^\d+-[0-9a-f]+$/;
const COMPILED = /\.([cm]?ts|[jt]sx|m?js)$/;
const MAX_ENTRY_SIZE = 16 * 2 ** 20;

export interface Compilation {
  code: string;
  map: string;
}

export class TsxCache {
  /** The source that each entry read so far was made from. */
  readonly #sources = new Map<string, string | undefined>();

  /** Those made since the file last changed. */
  compilationsOf(path: string): Compilation[] {
    const changed = COMPILED.test(path) ? attempt(() => statSync(path).mtimeMs) : null;
    if (changed === null) return [];
    const files = FOLDERS.flatMap((name) => filesMatching(join(tmpdir(), `${name}-${process.geteuid?.()}`), ENTRY));
    return files.flatMap((file) => {
      if (this.#sources.has(file) && this.#sources.get(file) !== path) return [];
      const status = attempt(() => statSync(file));
      if (!status?.isFile() || status.mtimeMs < changed || status.size > MAX_ENTRY_SIZE) return [];
      try {
        const { code, map } = JSON.parse(readFileSync(file, 'utf8'));
        this.#sources.set(file, map.sources[0]);
        return map.sources[0] === path && typeof code === 'string' ? { code, map: JSON.stringify(map) } : [];
      } catch {
        // It is still being written.
        return [];
      }
    });
  }
}
