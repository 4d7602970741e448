import { viewOf } from '../model/address.ts';

const LANE_BYTES: Record<string, number> = { b: 1, w: 2, d: 4, q: 8 };

/** A loaded constant by value, lowest lane first: `1.5`, `0x0f × 32`, `{1, 2, 4, 8}`. */
export function formatConstant(bytes: Uint8Array, mnemonic: string): string {
  const lanes = floatLanes(bytes, mnemonic) ?? integerLanes(bytes, mnemonic);
  const period = periodOf(lanes);
  const pattern = period === 1 ? lanes[0]! : `{${lanes.slice(0, period).join(', ')}}`;
  return period === lanes.length ? pattern : `${pattern} × ${lanes.length / period}`;
}

/** Compilers also load masks with floating-point instructions, so only ordinary magnitudes are read as numbers. */
function floatLanes(bytes: Uint8Array, mnemonic: string): string[] | null {
  const size = floatBytesOf(mnemonic, bytes.length);
  if (size === null || bytes.length % size !== 0) return null;
  const view = viewOf(bytes);
  const values = Array.from({ length: bytes.length / size }, (_, lane) =>
    size === 4 ? shortestSingle(view.getFloat32(lane * 4, true)) : view.getFloat64(lane * 8, true),
  );
  const ordinary = (value: number): boolean =>
    Object.is(value, 0) || (Math.abs(value) > 1e-12 && Math.abs(value) < 1e20);
  return values.every(ordinary)
    ? values.map((value) => (Number.isInteger(value) ? value.toFixed(1) : `${value}`))
    : null;
}

function floatBytesOf(mnemonic: string, length: number): number | null {
  if (mnemonic === 'ldr') return length === 4 || length === 8 ? length : null;
  // Integer instructions, and whole-register moves and logic, say nothing of a floating-point type.
  if (/^v?(p|mov[au]p|andn?p|x?orp|cvt(si|dq))/.test(mnemonic)) return null;
  const type = /cvtt?[sp]([sd])2/.exec(mnemonic) ?? /[sp]([sd])$/.exec(mnemonic);
  return type && (type[1] === 's' ? 4 : 8);
}

function shortestSingle(value: number): number {
  const shorter = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return shorter.find((candidate) => Object.is(Math.fround(candidate), value)) ?? value;
}

function integerLanes(bytes: Uint8Array, mnemonic: string): string[] {
  const named = /^v?p(?!and|x?or)\w*([bwdq])$/.exec(mnemonic)?.[1];
  const size = Math.min(named ? LANE_BYTES[named]! : periodOf(bytes), 8, bytes.length);
  const lanes: string[] = [];
  for (let at = 0; at < bytes.length; at += size) {
    const digits = Array.from(bytes.subarray(at, at + size), (byte) => byte.toString(16).padStart(2, '0'));
    lanes.push(`0x${digits.reverse().join('')}`);
  }
  return lanes;
}

/** The shortest power of two with which the items repeat. */
function periodOf(items: ArrayLike<unknown>): number {
  const all = Array.from(items);
  for (let period = 1; all.length % period === 0 && period < all.length; period *= 2) {
    if (all.every((item, index) => item === all[index % period])) return period;
  }
  return all.length;
}
