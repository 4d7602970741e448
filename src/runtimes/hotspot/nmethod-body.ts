import { type Address, viewOf } from '../../model/address.ts';
import type { CodeBody } from '../../model/code.ts';
import type { Mark } from '../../model/instruction.ts';
import type { Blobs, Span } from './blobs.ts';
import type { Machine } from './machine.ts';
import { attempt, type VmMemory } from './memory.ts';
import type { Method } from './methods.ts';
import { methodName } from './names.ts';
import { type RelocationKind, readRelocations } from './relocations.ts';
import { scopeReader } from './scopes.ts';
import { entryReader, sectionReader } from './sections.ts';
import type { VmAccess } from './structs.ts';

/** What lies where a call leads. A `dispatch` stub stands in for the method until, or unless, the call is bound. */
export type Callee = { kind: 'method' | 'stub' | 'dispatch' | 'uncommon-trap'; name: string };

export interface BodyContext {
  blobs: Blobs;
  machine: Machine;
  feature: number;
  calleeAt(address: Address): Callee | null;
  /** Told when an nmethod's scopes make no sense. */
  onBadScopes(): void;
}

const MARK_OF: Partial<Record<RelocationKind, Mark>> = {
  pointer: 'embedded-pointer',
  'virtual-call': 'virtual-call',
  poll: 'safepoint-poll',
};

/** A count, and then pairs of the instruction that may fault and the place where execution then goes on. */
function readNullChecks(memory: VmMemory, { start, end }: Span): number[] {
  const count = end - start >= 4 ? memory.i32(start) : 0;
  const fits = count > 0 && start + 4 + 8 * count <= end;
  return fits ? Array.from({ length: count }, (_, index) => memory.i32(start + 4 + 8 * index)) : [];
}

/** Returns a function that copies an nmethod's code, with all that the VM says about it. */
export function bodyReader(
  vm: VmAccess,
  { blobs, machine, feature, calleeAt, onBadScopes }: BodyContext,
): (blob: Address, method: (address: Address) => Method) => CodeBody {
  const { memory } = vm;
  const entriesOf = entryReader(vm, blobs);
  const sectionsOf = attempt(() => sectionReader(vm));
  const readScopes = attempt(() => scopeReader(vm, feature));

  return (blob, method) => {
    const { start, end } = blobs.code(blob);
    const bytes = memory.bytes(start, end - start);
    const entries = entriesOf(blob).map((entry) => entry - start);
    const marks = new Map<number, Mark[]>();
    const mark = (offset: number, what: Mark | undefined): void => {
      const others = marks.get(offset) ?? [];
      if (what && !others.includes(what)) marks.set(offset, [...others, what]);
    };
    for (const entry of entries) mark(entry, 'entry');

    const sections = sectionsOf?.(blob);
    const request = sections && { sections, codeSize: bytes.length, root: blobs.method(blob), method };
    const debug = request && readScopes && attempt(() => readScopes(request));
    if (!debug) onBadScopes();
    if (!sections) return { bytes, entries, marks };

    for (const offset of readNullChecks(memory, sections.nullChecks)) mark(offset, 'implicit-null-check');
    const code = viewOf(bytes);
    const table = viewOf(
      memory.bytes(sections.relocations.start, sections.relocations.end - sections.relocations.start),
    );
    const relocations = readRelocations({ table, code, constantBytes: start - sections.content }, machine, feature);
    const targets = new Map<number, string>();
    for (const { offset, kind } of relocations) {
      mark(offset, MARK_OF[kind]);
      const cacheLoad = kind === 'virtual-call' ? machine.cacheLoad(code, offset) : null;
      if (cacheLoad !== null) mark(cacheLoad, 'embedded-pointer');
      const target = kind.endsWith('call') ? machine.callTarget(code, offset, start) : null;
      if (target === null) continue;
      // Calls are named now, since the method that one leads to may be freed and its place taken.
      const callee = attempt(() => calleeAt(start + target));
      if (callee?.kind === 'uncommon-trap') mark(offset, 'uncommon-trap');
      const isUnbound = kind !== 'runtime-call' && (!callee || callee.kind === 'dispatch');
      const declared = isUnbound && debug?.bytecodes.get(offset + machine.callBytes)?.callee;
      const name = declared ? methodName(declared) : callee?.name;
      if (name) targets.set(offset, name);
    }
    const preceding = memory.bytes(sections.content, start - sections.content);
    return { bytes, preceding, entries, marks, targets, scopes: debug?.ranges };
  };
}
