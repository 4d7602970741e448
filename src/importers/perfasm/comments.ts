import { type Address, addressFromHex } from '../../model/address.ts';
import type { Mark, Scope } from '../../model/instruction.ts';
import { methodName } from '../../runtimes/hotspot/names.ts';
import type { TextFile } from '../shared/reader.ts';
import { TRAILING_GUTTER } from './region.ts';

/** What the VM's comments say of one instruction. */
export interface Remarks {
  scopes: readonly Scope[];
  bytecode: string | null;
  marks: readonly Mark[];
  callee: string | null;
  /** Zing prints a branch's distance, and its destination in a comment. */
  destination: Address | null;
}

// ;*getfield size {reexecute=0 rethrow=0 return_oop=0}
const BYTECODE = /^\* ?([^{]*)/;
// ; - (reexecute) com.acme.Max::pick@4 (line 75)
const SCOPE = /^- (?:\(reexecute\) )?(.+?)(?:@(-?\d+))?(?: \(line (-?\d+)\))?$/;
// ; {runtime_call ic_miss_stub}
const CALLEE = /\{(?:runtime_)?call (.+)\}/;
// ; 0x3000d900 = StubRoutines::resolve_and_patch_handler
const DESTINATION = /^0x([0-9a-f]{1,16})(?: = (.*))?$/;
const MARKS: readonly [RegExp, Mark][] = [
  [/\{poll(?:_return)?\}/, 'safepoint-poll'],
  [/UncommonTrapBlob/, 'uncommon-trap'],
  [/^implicit exception/, 'implicit-null-check'],
  [/\{virtual_call\}/, 'virtual-call'],
  [/\{(?:oop|metadata)[(}]/, 'embedded-pointer'],
  [/^\[Verified Entry Point\]/, 'entry'],
];
/** A semicolon that starts a comment. Those in a descriptor or a string follow no space. */
const SEPARATOR = /(?<![!-~]);/;

/** Reads comments. Inline chains repeat, so each is built once. */
export class Comments {
  readonly #file: TextFile;
  readonly #scopes = new Map<string, Scope>();
  readonly #chains = new Map<string, readonly Scope[]>();

  constructor(file: TextFile) {
    this.#file = file;
  }

  read(text: string): Remarks {
    const marks: Mark[] = [];
    const remarks: Remarks = { scopes: [], bytecode: null, marks, callee: null, destination: null };
    const levels: string[] = [];
    for (const piece of text.split(SEPARATOR)) {
      const comment = piece.replace(TRAILING_GUTTER, '').trim();
      if (comment.startsWith('- ')) levels.push(comment);
      else if (comment.startsWith('*')) remarks.bytecode = this.#file.keep(BYTECODE.exec(comment)![1]!.trim()) || null;
      else if (comment) {
        const [, destination, name] = DESTINATION.exec(comment) ?? [];
        const callee = name ?? CALLEE.exec(comment)?.[1];
        if (destination) remarks.destination = addressFromHex(destination);
        if (callee) remarks.callee = this.#file.keep(callee);
        for (const [pattern, mark] of MARKS) if (pattern.test(comment) && !marks.includes(mark)) marks.push(mark);
      }
    }
    remarks.scopes = this.#chainOf(levels);
    return remarks;
  }

  #chainOf(levels: readonly string[]): readonly Scope[] {
    const key = levels.join('\n');
    let chain = this.#chains.get(key);
    if (!chain) {
      chain = levels.map((level) => this.#scopes.get(level) ?? this.#scopeOf(this.#file.keep(level)));
      this.#chains.set(this.#file.keep(key), chain);
    }
    return chain;
  }

  #scopeOf(level: string): Scope {
    const [, symbol = '', bci, number] = SCOPE.exec(level) ?? [];
    const [, holder, name] = /^([\w$./+]+)::([^ (:]*)$/.exec(bci === undefined ? '' : symbol) ?? [];
    const line = Number(number) > 0 ? Number(number) : null;
    // The file is not named, but a Java class nearly always lies in that of its outermost class.
    const path = `${holder?.replace(/\$.*/, '').replaceAll('.', '/')}.java`;
    const text = (holder && line && this.#file.sources?.line(path, line)) || null;
    const scope = {
      method: holder ? methodName({ holder, name: name!, descriptor: null }) : symbol,
      file: text === null ? null : path,
      line,
      bci: bci === undefined ? null : Number(bci),
      text,
    };
    this.#scopes.set(level, scope);
    return scope;
  }
}
