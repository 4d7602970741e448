// The struct tables leave out HotSpot's lists of stubs, so these are found through libjvm's own symbol table, which
// most builds keep. Their layouts have not changed since Java 8, and each entry is checked against its blob.
import type { Address } from '../../model/address.ts';
import type { Span } from './blobs.ts';
import { check } from './memory.ts';
import type { VmAccess } from './structs.ts';

export interface NamedSpan extends Span {
  name: string;
  symbol?: string;
}

const STUB_CODE_DESC = { list: '_ZN12StubCodeDesc5_listE', group: 8, name: 16, start: 24, end: 32 };
const VTABLE_STUB = { table: '_ZN11VtableStubs6_tableE', buckets: 256, index: 8, isVtable: 14, header: 16 };
const MAX_STUBS = 100_000;
const MAX_DISPATCH_STUB_BYTES = 512;

/** The members of linked lists whose first field leads to the next. */
function members({ memory }: VmAccess, heads: readonly Address[]): Address[] {
  const found: Address[] = [];
  for (const head of heads) {
    for (let member = memory.pointer(head); member !== 0; member = memory.pointer(member)) {
      check(found.push(member) < MAX_STUBS, 'a list of stubs');
    }
  }
  return found;
}

/** Array copies, intrinsics, GC barriers and the like, in rising order. */
export function describedStubs(vm: VmAccess, blob: Span): NamedSpan[] {
  const { memory } = vm;
  const list = vm.symbol(STUB_CODE_DESC.list);
  return members(vm, list === null ? [] : [list])
    .flatMap((desc) => {
      const [start, end] = [memory.pointer(desc + STUB_CODE_DESC.start), memory.pointer(desc + STUB_CODE_DESC.end)];
      if (start < blob.start || end <= start || end > blob.end) return [];
      const name = memory.stringAt(desc + STUB_CODE_DESC.name);
      return { start, end, name, symbol: `${memory.stringAt(desc + STUB_CODE_DESC.group)}::${name}` };
    })
    .sort((a, b) => a.start - b.start);
}

/** The stubs of megamorphic calls, in rising order. Each reaches to the next one's header. */
export function dispatchStubs(vm: VmAccess, blob: Span): NamedSpan[] {
  const { memory } = vm;
  const table = vm.symbol(VTABLE_STUB.table);
  const heads = table === null ? [] : Array.from({ length: VTABLE_STUB.buckets }, (_, bucket) => table + 8 * bucket);
  const stubs = members(vm, heads)
    .filter((stub) => stub >= blob.start && stub < blob.end)
    .sort((a, b) => a - b);
  return stubs.map((stub, position) => {
    const name = memory.u8(stub + VTABLE_STUB.isVtable) ? 'vtable stub' : 'itable stub';
    const end = stubs[position + 1] ?? Math.min(blob.end, stub + MAX_DISPATCH_STUB_BYTES);
    return { start: stub + VTABLE_STUB.header, end, name, symbol: `${name} ${memory.u16(stub + VTABLE_STUB.index)}` };
  });
}

/** The few routines whose entry the struct tables give, though not their end: enough to name a call. */
export function exportedRoutineAt({ memory, structs }: VmAccess, entry: Address): string | null {
  const fields = structs.fieldsOf('StubRoutines');
  const field = fields.find((name) => memory.pointer(structs.place(`StubRoutines::${name}`)) === entry);
  return field?.slice(1) ?? null;
}
