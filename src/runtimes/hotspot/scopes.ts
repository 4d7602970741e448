import { type Address, viewOf } from '../../model/address.ts';
import type { Scope, ScopeRange } from '../../model/instruction.ts';
import type { Bytecode } from './bytecodes.ts';
import { CompressedStream } from './compressed.ts';
import { check } from './memory.ts';
import type { Method } from './methods.ts';
import type { Sections } from './sections.ts';
import type { VmAccess } from './structs.ts';

export interface DebugInfo {
  ranges: ScopeRange[];
  /** The bytecode of each instruction that has a record of its own, by the offset at which the instruction ends. */
  bytecodes: Map<number, Bytecode | null>;
}

export interface ScopeRequest {
  sections: Sections;
  codeSize: number;
  /** The compiled method, in which every chain must end. */
  root: Address;
  method(address: Address): Method;
}

interface Chain {
  scopes: Scope[];
  method: Method;
  bci: number;
}

function isSameChain(a: readonly Scope[], b: readonly Scope[]): boolean {
  return a.length === b.length && a.every((scope, index) => scope === b[index]);
}

/**
 * Returns a function that reads an nmethod's inline chains. A PcDesc stands at the *end* of the code that it describes,
 * as a return address does, and so covers the instructions since the PcDesc before it.
 */
export function scopeReader({ memory, structs }: VmAccess, feature: number): (request: ScopeRequest) => DebugInfo {
  const size = structs.sizeOf('PcDesc');
  const [pcOffset, scopeOffset] = [structs.place('PcDesc::_pc_offset'), structs.place('PcDesc::_scope_decode_offset')];

  return ({ sections, codeSize, root, method }) => {
    const { pcDescs, scopes, metadata } = sections;
    const records = viewOf(memory.bytes(pcDescs.start, pcDescs.end - pcDescs.start));
    const stream = new CompressedStream(memory.bytes(scopes.start, scopes.end - scopes.start), feature);
    const chains = new Map<number, Chain>();
    const methods: Method[] = [];

    const chainAt = (position: number, depth: number): Chain => {
      const known = chains.get(position);
      if (known) return known;
      stream.position = position;
      const caller = stream.unsigned();
      const index = stream.unsigned();
      const bci = stream.unsigned() - 1;
      const cell = metadata.start + 8 * (index - 1);
      check(depth < 1000 && index > 0 && cell < metadata.end, 'a scope');
      check(caller !== 0 || memory.pointer(cell) === root, 'the outermost scope');
      methods[index] ??= method(memory.pointer(cell));
      const callers = caller === 0 ? [] : chainAt(caller, depth + 1).scopes;
      const chain = { scopes: [methods[index].scopeAt(bci), ...callers], method: methods[index], bci };
      chains.set(position, chain);
      return chain;
    };

    const info: DebugInfo = { ranges: [], bytecodes: new Map() };
    let start = 0;
    for (let record = 0; record + size <= records.byteLength; record += size) {
      const end = records.getInt32(record + pcOffset, true);
      const position = records.getInt32(record + scopeOffset, true);
      // The table starts and ends with records that lie outside the code.
      if (end <= start || end > codeSize || position === 0) continue;
      const chain = chainAt(position, 0);
      const bytecode = chain.method.bytecodeAt(chain.bci);
      const last = info.ranges.at(-1);
      if (last && isSameChain(last.scopes, chain.scopes)) last.end = end;
      else info.ranges.push({ start, end, scopes: chain.scopes, bytecode: bytecode?.text ?? null });
      info.bytecodes.set(end, bytecode);
      start = end;
    }
    return info;
  };
}
