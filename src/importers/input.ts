/** A file, or standard input, to import. */
export interface Input {
  /** As the user gave it, for messages. */
  name: string;
  /** The folder that holds it; null for standard input. */
  folder: string | null;
  /** Its first 4 KiB, or all of a shorter one. */
  head: Uint8Array;
  /** Null for a pipe. */
  size: number | null;
  /** Fills `buffer` with the next bytes, from the start of the input, and returns how many there were; 0 at its end. */
  read(buffer: Uint8Array): number;
  /** Reads at a position without moving on. Null for a pipe. */
  readAt: ((position: number, length: number) => Uint8Array) | null;
}

export interface ImportOptions {
  /** Folders with separate debug files. */
  symbols?: readonly string[];
  /** The only folders from which an imported profile's source may be read. */
  sourceRoots?: readonly string[];
}
