import type { Arch } from '../../model/operation.ts';
import type { Profile } from '../../model/profile.ts';
import type { SourceFiles } from '../../symbolize/source-files.ts';
import { Assembly } from './assembly.ts';
import { MAX_ROWS, pastLimit } from './limits.ts';
import { detached } from './lines.ts';

export interface TextFormat {
  /** Whether this line can only be from this format. */
  recognises(line: string): boolean;
  reader(file: TextFile): TextReader;
}

export interface TextReader {
  /** Called for each line, those before the recognised one included. */
  read(line: string, number: number): void;
  /** At least one profile, or a HotasmError that says what the file lacks. */
  finish(): Profile[];
}

/** What the readers of one file share. */
export class TextFile {
  readonly name: string;
  /** Null unless the user named a folder from which source may be read. */
  readonly sources: SourceFiles | null;
  readonly #kept = new Map<string, string>();
  readonly #assemblies: Partial<Record<Arch, Assembly>> = {};
  #rows = 0;

  constructor(name: string, sources: SourceFiles | null) {
    this.name = name;
    this.sources = sources;
  }

  get baseName(): string {
    return baseName(this.name);
  }

  assembly(arch: Arch): Assembly {
    this.#assemblies[arch] ??= new Assembly(arch);
    return this.#assemblies[arch];
  }

  /** One copy of each text that stays in memory. */
  keep(text: string): string {
    let kept = this.#kept.get(text);
    if (kept === undefined) {
      kept = detached(text);
      this.#kept.set(kept, kept);
    }
    return kept;
  }

  /** Counts a row that stays in memory. */
  countRow(): void {
    if (++this.#rows > MAX_ROWS) throw pastLimit(this.name, 'has more than 4 million rows');
  }
}

/** Of a path from any system. */
export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

const QUOTED_LENGTH = 60;

/** The lines inside one profile's listings that could not be read. */
export class UnreadLines {
  #count = 0;
  #first = { text: '', number: Infinity };

  add(text: string, number: number): void {
    this.#count++;
    if (number < this.#first.number) this.#first = { text: detached(text.trim().slice(0, QUOTED_LENGTH)), number };
  }

  get notes(): string[] {
    const where = `line ${this.#first.number}: "${this.#first.text}"`;
    if (this.#count === 0) return [];
    if (this.#count === 1) return [`1 line inside a listing could not be read (${where}).`];
    return [`${this.#count} lines inside the listings could not be read (the first is ${where}).`];
  }
}
