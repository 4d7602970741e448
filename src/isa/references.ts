import type { Address } from '../model/address.ts';
import type { Arch } from '../model/operation.ts';
import type { Reader } from './architecture.ts';
import { effectsOf, isIndirect, isPadding, memoryOf } from './facts.ts';
import type { Layout } from './layout.ts';
import { fixedAddress, fixedDestination, type LookBack, MAX_LOOK_BACK } from './values.ts';

/** An address that an instruction uses. */
export interface Reference {
  /** The instruction's. For a sequence that builds the address in a register, that of the final call or load. */
  offset: number;
  /**
   * `code`: it calls there, or jumps there out of the function. `cell`: it calls or jumps through the pointer stored
   * there. `constant`: a vector or floating-point instruction loads `bytes` from there.
   */
  kind: 'code' | 'cell' | 'constant';
  address: Address;
  bytes: number;
}

export type Destination = Pick<Reference, 'kind' | 'address'>;

/** Looks back from `offsets[index]` as far as `offsets[first]`. */
function lookBackIn(
  reader: Reader,
  address: Address,
  { offsets, steps }: Layout,
  first: number,
  index: number,
): LookBack {
  return (distance) => {
    if (index - distance < first) return null;
    const offset = offsets[index - distance]!;
    return { operation: reader.operation(offset), next: address + offset + steps[offset]!.length };
  };
}

function destinationOf(arch: Arch, lookBack: LookBack): Destination | null {
  const value = fixedDestination(arch, lookBack);
  return value && { kind: value.loaded ? 'cell' : 'code', address: value.address };
}

/** Builds Operations only for the few instructions that lead from an address in a register to its use. */
export function referencesOf(arch: Arch, reader: Reader, address: Address, size: number, layout: Layout): Reference[] {
  const references: Reference[] = [];
  let blockStart = 0;
  let lastPointer = Number.NEGATIVE_INFINITY;
  layout.offsets.forEach((offset, index) => {
    const { use, at, bytes, flow } = layout.steps[offset]!;
    if (use === 'target') {
      const inside = at >= 0 && at < size;
      if (!inside || (flow === 'call' && at === 0))
        references.push({ offset, kind: 'code', address: address + at, bytes: 0 });
    } else if (use === 'cell' || use === 'constant')
      references.push({ offset, kind: use, address: address + at, bytes });
    else if (use === 'pointer' || use === 'address' || use === 'literal') lastPointer = index;
    else if (use !== 'none' && lastPointer >= blockStart && index - lastPointer <= MAX_LOOK_BACK) {
      let first = index;
      while (first > blockStart && index - first < MAX_LOOK_BACK && !layout.joins.has(layout.offsets[first]!)) first--;
      const lookBack = lookBackIn(reader, address, layout, first, index);
      const found = use === 'indirect' ? destinationOf(arch, lookBack) : constantOf(arch, lookBack);
      if (found) references.push({ offset, bytes: found.kind === 'cell' ? 8 : 0, ...found });
    }
    if (flow !== 'next') blockStart = index + 1;
  });
  return references;
}

function constantOf(arch: Arch, lookBack: LookBack): Omit<Reference, 'offset'> | null {
  const memory = memoryOf(lookBack(0)!.operation);
  if (!memory?.bytes) return null;
  const address = fixedAddress(arch, memory, lookBack);
  return address === null ? null : { kind: 'constant', address, bytes: memory.bytes };
}

/** The registers that the calling conventions leave to the code between a caller and its callee. */
const STUB_REGISTERS: Record<Arch, RegExp> = { x64: /^r(ax|10|11)$/, arm64: /^x(8|9|1[0-7])$/ };
const LANDING_PAD = /^(endbr64|bti)$/;

/** A stub sets scratch registers from constants and cells, and then jumps. */
export function stubDestination(arch: Arch, reader: Reader, address: Address, size: number): Destination | null {
  const layout: Layout = { offsets: [], steps: [], joins: new Set() };
  for (let offset = 0; offset < size; ) {
    const step = reader.step(offset);
    if (step.flow === 'jump' && step.use !== 'indirect')
      return { kind: step.use === 'cell' ? 'cell' : 'code', address: address + step.at };
    if (step.kind === 'invalid' || (step.flow !== 'next' && step.flow !== 'jump')) return null;
    layout.offsets.push(offset);
    layout.steps[offset] = step;
    const operation = reader.operation(offset);
    if (isIndirect(operation))
      return destinationOf(arch, lookBackIn(reader, address, layout, 0, layout.offsets.length - 1));
    if (!isPadding(operation) && !LANDING_PAD.test(operation.mnemonic)) {
      const { reads, writes } = effectsOf(arch, operation);
      if (
        writes.length === 0 ||
        ![...reads, ...writes].every((family) => family === 'rip' || STUB_REGISTERS[arch].test(family))
      )
        return null;
    }
    offset += step.length;
  }
  return null;
}
