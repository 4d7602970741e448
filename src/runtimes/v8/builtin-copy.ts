import type { Address } from '../../model/address.ts';
import type { Mapping } from '../../model/events.ts';

/**
 * V8 maps its builtins a second time, near its generated code, and runs both. It announces only one of the two, so an
 * address in the other must be moved there.
 */
export class BuiltinCopies {
  readonly #mappings: readonly Mapping[];
  readonly #pattern: RegExp;
  readonly #own: Mapping[] = [];
  #seen = 0;

  /** `pattern` matches the path of the file that holds V8. */
  constructor(mappings: readonly Mapping[], pattern: RegExp) {
    this.#mappings = mappings;
    this.#pattern = pattern;
  }

  /** The other addresses at which the same byte of the file is mapped. */
  twinsOf(address: Address): Address[] {
    for (; this.#seen < this.#mappings.length; this.#seen++) {
      if (this.#pattern.test(this.#mappings[this.#seen]!.path)) this.#own.push(this.#mappings[this.#seen]!);
    }
    const home = this.#own.findLast(({ start, end }) => address >= start && address < end);
    const twins: Address[] = [];
    if (!home) return twins;
    for (const other of this.#own) {
      const twin = address - home.start + home.fileOffset - other.fileOffset + other.start;
      if (twin !== address && twin >= other.start && twin < other.end && other.path === home.path) twins.push(twin);
    }
    return twins;
  }
}
