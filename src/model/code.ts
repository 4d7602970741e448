import type { Address, Time } from './address.ts';
import type { Mapping } from './events.ts';
import type { Mark, ScopeRange } from './instruction.ts';
import type { Identity, ThreadRole } from './profile.ts';

export interface Memory {
  /** Exactly `length` bytes, or null when they are unmapped or the process is gone. `spare` may be filled. */
  read(address: Address, length: number, spare?: Uint8Array): Uint8Array | null;
}

/** What a listing needs from a runtime. Offsets count from the unit's address. */
export interface CodeBody {
  /** May end in data, which the decoder leaves out. */
  bytes: Uint8Array;
  /** The constants that end where the code starts. */
  preceding?: Uint8Array;
  /** Further offsets where an instruction starts, such as exception handlers. */
  entries?: readonly number[];
  /** A scope's `text` may be left null: it is then read from `file`. */
  scopes?: readonly ScopeRange[];
  marks?: ReadonlyMap<number, readonly Mark[]>;
  /** Names that the runtime knows better than following the call would, by the instruction's offset. */
  targets?: ReadonlyMap<number, string>;
}

/** Resolves the addresses inside a file's code, which are the file's own and not a process's. */
export interface FileSpace extends Memory {
  nameAt(address: Address): string | null;
  /** The function that the loader stores in this pointer cell. */
  nameOfCell(address: Address): string | null;
}

/** One compilation, or one native function. Samples are counted by object, so return the same one each time. */
export interface CodeUnit {
  /** The address that the code's own references count from. */
  readonly address: Address;
  /** Null where the bounds are unknown. */
  readonly size: number | null;
  /** False for code in a known library that has no symbol. */
  readonly named: boolean;
  /** When false, the frames that a frame-pointer walk found beyond this one are garbage, and are dropped. */
  readonly keepsFramePointer: boolean;
  /** Present for code in a file. Other units' references are followed in their process. */
  readonly space?: FileSpace;
  /** May first be called after the process is gone. */
  identity(): Identity;
  /** Called at the unit's first sample while its process can be read, to copy what will not last. */
  retain?(): void;
  /** Called at most once, and only when a listing is shown or saved. */
  body(): CodeBody | null;
}

/** The answer to "what was at this address at this time?" */
export interface Located {
  unit: CodeUnit;
  /** Where the unit's offset 0 lies in the process. */
  start: Address;
  /** The answer holds for this address in [from, until), as far as is known now. */
  from: Time;
  until: Time;
}

/** What a runtime may know of one process. */
export interface ProcessContext {
  readonly pid: number;
  /** When it began its current program. */
  readonly startedAt: Time;
  /** Samples are timed by CLOCK_MONOTONIC, as a jitdump's records are. A perf.data made without `-k 1` is not. */
  readonly monotonic: boolean;
  /** Null for an imported recording. */
  readonly memory: Memory | null;
  /** Its executable mappings so far, oldest first. */
  readonly mappings: readonly Mapping[];
  /** The sources that runtimes have offered for it so far. */
  readonly ownSources: readonly CodeSource[];
  /** hotasm started it, so files that it wrote only at hotasm's request are hotasm's to delete. */
  readonly launched: boolean;
  /** Where else to look for a jitdump or perf map, by file name: the folder of an imported file. */
  readonly searchFolders: readonly string[];
  /** The run-time address of a function or variable of a mapped library. */
  symbolAddress(mapping: Mapping, symbol: string): Address | null;
  /** The text of a source file or source map, with any byte-order mark; null where it is missing or may not be read. */
  readSource(path: string): string | null;
}

/** What a runtime has to say about the whole recording. */
export interface RuntimeFacts {
  /** `Node 20.20.2` */
  runtime: string | null;
  scopesExact: boolean | null;
  notes: string[];
}

/** The generated code of one runtime in one process. */
export interface CodeSource {
  /** How soon it must see a sample, where its code can vanish. */
  readonly pollMilliseconds?: number;
  /** Its code may vanish at any moment, so slow work, such as reading a library's symbols, is put off. */
  readonly urgent?: boolean;
  /**
   * Reads what the runtime has announced. Returns the time up to which nothing more can be announced; later samples
   * wait. After the process has exited it is called once more, and then nothing waits.
   */
  refresh(now: Time): Time;
  /**
   * Null passes the address on, to the next source and then to the mapped file. Where it can tell, a miss that a
   * later load will fill is no different: misses are never cached across times.
   */
  find(address: Address, time: Time): Located | null;
  /** The function behind a call destination that is no unit itself, such as a stub for a method not yet compiled. */
  nameOfStub?(address: Address): string | null;
  threadRole?(threadName: string): ThreadRole | null;
  facts(): RuntimeFacts;
  /** Releases descriptors and deletes files. Units that were sampled must still answer afterwards. */
  close(): void;
}

export interface LaunchContext {
  /** Private, and deleted after the recording. */
  folder: string;
  /** Where the program starts. Default: this process's folder. */
  cwd?: string;
  /** The user's environment, whose options must survive. */
  env: NodeJS.ProcessEnv;
  /** The user accepts a change to the generated code in return for whole stacks. */
  fullStacks: boolean;
}

export interface Runtime {
  /** The variables that make this runtime, anywhere in the process tree, say where its code is. */
  environment?(context: LaunchContext): Record<string, string>;
  /**
   * Offered each executable mapping until it accepts one in that process. The first runtime to accept a mapping takes
   * it, and sources are asked in the order of the list of runtimes.
   */
  detect(mapping: Mapping, process: ProcessContext): CodeSource | null;
}
