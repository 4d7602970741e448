/**
 * A 64-bit address read as a signed number. User addresses need at most 52 bits and kernel addresses become small
 * negative numbers, so both are exact in a double and no sample needs a BigInt.
 */
export type Address = number;

/** Nanoseconds on the recording's clock: CLOCK_MONOTONIC, as `process.hrtime`, in a live recording. */
export type Time = number;

const TWO_TO_32 = 2 ** 32;

/** Reads a little-endian 64-bit address. */
export function addressAt(view: DataView, offset: number): Address {
  return view.getInt32(offset + 4, true) * TWO_TO_32 + view.getUint32(offset, true);
}

/** Reads a little-endian unsigned 64-bit size, count or time. */
export function uint64At(view: DataView, offset: number): number {
  return view.getUint32(offset + 4, true) * TWO_TO_32 + view.getUint32(offset, true);
}

/** Hexadecimal digits without a prefix; a kernel address reads `ffffffff81000000`. */
export function addressToHex(address: Address): string {
  return address < 0 ? BigInt.asUintN(64, BigInt(address)).toString(16) : address.toString(16);
}

export function addressFromHex(digits: string): Address {
  return digits.length < 14 ? Number.parseInt(digits, 16) : Number(BigInt.asIntN(64, BigInt(`0x${digits}`)));
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function now(): Time {
  return Number(process.hrtime.bigint());
}

/** In sorted and disjoint ranges, the index of the first that ends after the address. */
export function firstEndingAfter(ranges: readonly { readonly end: Address }[], address: Address): number {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ranges[middle]!.end > address) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** In sorted and disjoint ranges, the one that holds the address. */
export function rangeAt<Range extends { start: Address; end: Address }>(
  ranges: readonly Range[],
  address: Address,
): Range | null {
  const range = ranges[firstEndingAfter(ranges, address)];
  return range && range.start <= address ? range : null;
}
