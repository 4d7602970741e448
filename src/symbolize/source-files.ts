import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve, sep } from 'node:path';
import { shownLine } from '../model/source-line.ts';

const MAX_SOURCE_BYTES = 64 * 2 ** 20;
/** Where build tools keep the files that a JVM names by their package. */
const PACKAGE_ROOTS = [
  '',
  'src',
  'src/main/java',
  'src/main/kotlin',
  'src/main/scala',
  'src/jmh/java',
  'src/test/java',
];

/** The user's source files. Those that an imported file names are read only under the given roots. */
export class SourceFiles {
  readonly #roots: readonly string[];
  readonly #anywhere: boolean;
  readonly #lines = new Map<string, string[] | null>();

  constructor(roots: readonly string[], anywhere: boolean) {
    this.#roots = (anywhere ? [...roots, '.'] : roots).map((root) => resolve(root));
    this.#anywhere = anywhere;
  }

  read(path: string): string | null {
    for (const candidate of this.#candidates(path)) {
      try {
        const real = realpathSync(candidate);
        if (!this.#anywhere && !this.#roots.some((root) => real.startsWith(join(realpathSync(root), sep)))) continue;
        const status = statSync(real);
        if (status.isFile() && status.size <= MAX_SOURCE_BYTES) return readFileSync(real, 'utf8');
      } catch {
        // The next place may have it.
      }
    }
    return null;
  }

  line(path: string, line: number): string | null {
    if (!this.#lines.has(path)) this.#lines.set(path, this.read(path)?.split('\n') ?? null);
    return shownLine(this.#lines.get(path), line);
  }

  #candidates(path: string): string[] {
    if (!isAbsolute(path)) return this.#roots.flatMap((root) => PACKAGE_ROOTS.map((sub) => join(root, sub, path)));
    if (this.#anywhere) return [path];
    // The recording machine kept the project elsewhere, so look for ever shorter tails of the path.
    const parts = path.split('/');
    return parts.flatMap((_, dropped) => this.#roots.map((root) => join(root, ...parts.slice(dropped))));
  }
}
