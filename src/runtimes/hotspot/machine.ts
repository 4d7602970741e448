import { addressAt } from '../../model/address.ts';

/** How a relocation's 16 bits are shared out, below its type. */
export interface RelocationFormat {
  formatBits: number;
  /** Bytes for each step of the offset. */
  unit: number;
}

/** The little that must be known of an instruction set to follow the VM's own tables. */
export interface Machine {
  callBytes: number;
  /** For a VM that has no flag to say it. */
  entryAlignment: number;
  /** Where the direct call at an offset leads, as an offset; null when no such call is there. */
  callTarget(code: DataView, offset: number, address: number): number | null;
  /** Where the instruction starts that loads the inline cache of the virtual call at an offset. */
  cacheLoad(code: DataView, call: number): number | null;
  /** How far a stub jumps that only loads an inline cache; null for other code. */
  cacheStubJump(stub: DataView): number | null;
  /** How code starts that links its frame into the chain of frame pointers. */
  enterFrame: readonly number[];
  /** The VM does not say which it uses, so they are tried in this order. */
  relocationFormats(feature: number): RelocationFormat[];
}

const MOV_RAX = 0x48b8;

const x64: Machine = {
  callBytes: 5,
  entryAlignment: 32,
  callTarget: (code, offset) =>
    offset + 5 <= code.byteLength && code.getUint8(offset) === 0xe8
      ? offset + 5 + code.getInt32(offset + 1, true)
      : null,
  cacheLoad: (code, call) => (call >= 10 && code.getUint16(call - 10) === MOV_RAX ? call - 10 : null),
  cacheStubJump: (stub) =>
    stub.getUint16(0) === MOV_RAX && stub.getUint8(10) === 0xe9 ? 15 + stub.getInt32(11, true) : null,
  enterFrame: [0x55, 0x48, 0x8b, 0xec],
  relocationFormats: (feature) => (feature >= 21 ? [3, 4] : [2]).map((formatBits) => ({ formatBits, unit: 1 })),
};

const B = 0b000101;
const BL = 0b100101;
const MOVZ = 0b110100101;
/** `ldr x8, .+8`, which `br x8` and the destination follow. */
const TRAMPOLINE = 0x58000048;

const arm64: Machine = {
  callBytes: 4,
  entryAlignment: 64,
  callTarget: (code, offset, address) => {
    const word = offset % 4 === 0 && offset + 4 <= code.byteLength ? code.getUint32(offset, true) : 0;
    if (word >>> 26 !== BL) return null;
    const target = offset + ((word << 6) >> 4);
    const isFar = target >= 0 && target + 16 <= code.byteLength && code.getUint32(target, true) === TRAMPOLINE;
    return isFar ? addressAt(code, target + 8) - address : target;
  },
  cacheLoad: (code, call) => (call >= 12 && code.getUint32(call - 12, true) >>> 23 === MOVZ ? call - 12 : null),
  cacheStubJump: (stub) => (stub.getUint32(4, true) >>> 26 === B ? 4 + ((stub.getUint32(4, true) << 6) >> 4) : null),
  enterFrame: [0xfd, 0x7b, 0xbf, 0xa9, 0xfd, 0x03, 0x00, 0x91],
  relocationFormats: (feature) =>
    (feature >= 21 ? [2, 3] : [1]).flatMap((formatBits) => [4, 1].map((unit) => ({ formatBits, unit }))),
};

export const MACHINES: Record<string, Machine> = { x64, arm64 };
