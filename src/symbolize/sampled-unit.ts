import type { Decoder, Reference } from '../isa/index.ts';
import type { Time } from '../model/address.ts';
import type { CodeBody, CodeUnit } from '../model/code.ts';
import { nameOfTarget, readConstant } from './call-targets.ts';
import type { ProcessImage } from './process-image.ts';

/** A unit's code with what its instructions refer to. */
export interface InspectedCode {
  body: CodeBody;
  targets: Map<number, string>;
  constants: Map<number, Uint8Array>;
}

/** A unit that was on a sampled stack, and what has been learned of it while its process could be read. */
export class SampledUnit {
  readonly index: number;
  readonly code: CodeUnit;
  /** A copy, since it is read for every frame and units come in many shapes. */
  readonly keepsFramePointer: boolean;
  /** The process in which it was first seen. */
  readonly image: ProcessImage;
  samples = 0;
  #nextInspection = 1;
  #lastSampled: Time = 0;
  #inspected: InspectedCode | null | undefined;
  #open: Reference[] | undefined;

  constructor(index: number, code: CodeUnit, image: ProcessImage) {
    this.index = index;
    this.code = code;
    this.keepsFramePointer = code.keepsFramePointer;
    this.image = image;
  }

  /**
   * Counts samples of its own. Cells and constants can be read only while the process lives, and a cell is filled only
   * when its callee first runs, so generated code is inspected at once and then ever more rarely.
   */
  sampled(count: number, time: Time, decoder: Decoder | null): void {
    if (this.samples === 0 && this.image.memory) this.code.retain?.();
    this.samples += count;
    this.#lastSampled = time;
    if (!decoder || this.samples < this.#nextInspection) return;
    this.#nextInspection = 4 * this.samples;
    if (this.image.memory && !this.code.space) this.inspect(decoder, []);
  }

  prepare(decoder: Decoder): void {
    this.code.identity();
    if (!this.#open) this.inspect(decoder, []);
  }

  /** Its bytes, with no reference followed yet. */
  get inspected(): InspectedCode | null {
    if (this.#inspected === undefined) {
      const body = this.code.body();
      this.#inspected = body && { body, targets: new Map(body.targets), constants: new Map() };
    }
    return this.#inspected;
  }

  /** Follows the references that have no answer yet. */
  inspect(decoder: Decoder, sampledOffsets: readonly number[]): void {
    const inspected = this.inspected;
    if (!inspected) return;
    const { body, targets, constants } = inspected;
    this.#open ??= decoder.references(body.bytes, this.code.address, [...(body.entries ?? []), ...sampledOffsets]);
    this.#open = this.#open.filter((reference) => {
      if (reference.kind === 'constant') {
        const bytes = readConstant(reference, this.code, body, this.image);
        if (bytes) constants.set(reference.offset, bytes);
        return !bytes;
      }
      const name =
        targets.get(reference.offset) ?? nameOfTarget(reference, this.code, this.image, this.#lastSampled, decoder);
      if (name) targets.set(reference.offset, name);
      return !name;
    });
  }
}
