import type { Machine, RelocationFormat } from './machine.ts';

export type RelocationKind = 'pointer' | 'virtual-call' | 'bound-call' | 'runtime-call' | 'poll';

/** An instruction that the VM may have to find again. */
export interface Relocation {
  offset: number;
  kind: RelocationKind;
}

const KINDS: Record<number, RelocationKind> = {
  1: 'pointer',
  2: 'virtual-call',
  3: 'bound-call',
  4: 'bound-call',
  6: 'runtime-call',
  10: 'poll',
  11: 'poll',
  12: 'pointer',
};
const FILLER = 0;
/** Carries data for the next entry: in itself, or with the top bit set, as a count of the entries that follow. */
const PREFIX = 15;

export interface RelocatedCode {
  table: DataView;
  code: DataView;
  /** The size of the constants before the code, which offsets in the table include. */
  constantBytes: number;
}

/** Null when the entries do not fit the code. */
function decode(
  { table, code, constantBytes }: RelocatedCode,
  machine: Machine,
  valueBits: number,
  { formatBits, unit }: RelocationFormat,
): Relocation[] | null {
  const relocations: Relocation[] = [];
  let offset = -constantBytes;
  for (let at = 0; at + 2 <= table.byteLength; at += 2) {
    const entry = table.getUint16(at, true);
    const [type, value] = [entry >> valueBits, entry & ((1 << valueBits) - 1)];
    if (type === PREFIX) {
      at += 2 * Math.max(0, value - (1 << (valueBits - 1)));
      continue;
    }
    offset += (value & ((1 << (valueBits - formatBits)) - 1)) * unit;
    if (type !== FILLER && offset > code.byteLength) return null;
    const kind = KINDS[type];
    const isJavaCall = kind === 'virtual-call' || kind === 'bound-call';
    if (isJavaCall && (offset < 0 || machine.callTarget(code, offset, 0) === null)) return null;
    if (kind && offset >= 0) relocations.push({ offset, kind });
  }
  return relocations;
}

/** Empty where no known format fits. */
export function readRelocations(relocated: RelocatedCode, machine: Machine, feature: number): Relocation[] {
  // Virtual threads needed more types, and so a fifth bit.
  const valueBits = feature >= 19 ? 11 : 12;
  for (const format of machine.relocationFormats(feature)) {
    const relocations = decode(relocated, machine, valueBits, format);
    if (relocations) return relocations;
  }
  return [];
}
