// A call to a method that has never run goes to its precode, a stub that starts the JIT. No record names such a
// method, and the throw helpers behind range checks are among them. The precode's data leads to its metadata.
import type { Address } from '../../model/address.ts';
import type { Located, ProcessContext } from '../../model/code.ts';
import { coreclrOf } from './helpers.ts';
import { Metadata } from './metadata.ts';
import { DESCRIPTOR_SYMBOL, RuntimeData } from './runtime-data.ts';
import { readableMethod } from './signature.ts';

const FIXUP_PRECODE = /^stub\S* \w+<(FixupPrecode|PRECODE_\w+)>$/;
const UNKNOWN_METHOD = '(method not yet compiled)';
const TOKEN_BITS = 24;
const TYPE_ROW_SHIFT = 8;
const IMAGE_IS_MAPPED = 1;

export class Precodes {
  readonly #process: ProcessContext;
  readonly #announced: (address: Address) => Located | null;
  readonly #metadata = new Map<Address, Metadata>();
  #data: RuntimeData | undefined;

  constructor(process: ProcessContext, announced: (address: Address) => Located | null) {
    this.#process = process;
    this.#announced = announced;
  }

  /**
   * A precode first jumps to its method's code. Until there is any, that jump leads to the rest of the precode, so only
   * an address past its start means a method that has not been compiled.
   */
  nameOfUncompiled(address: Address): string | null {
    const found = this.#announced(address);
    if (!found || found.start === address || !FIXUP_PRECODE.test(found.unit.identity().symbol)) return null;
    try {
      this.#data ??= this.#openData();
      return this.#data ? this.#methodName(this.#data, found.start) : UNKNOWN_METHOD;
    } catch (error) {
      if (error instanceof RangeError || error instanceof SyntaxError) return UNKNOWN_METHOD;
      throw error;
    }
  }

  #openData(): RuntimeData | undefined {
    const { memory } = this.#process;
    const library = coreclrOf(this.#process);
    const descriptor = library && this.#process.symbolAddress(library, DESCRIPTOR_SYMBOL);
    return memory && descriptor ? new RuntimeData(memory, descriptor) : undefined;
  }

  #methodName(data: RuntimeData, precode: Address): string {
    const machine = data.global('PlatformMetadata') + data.offsetOf('PlatformMetadata', 'PrecodeMachineDescriptor');
    const precodeData = precode + data.number(machine, 'PrecodeMachineDescriptor', 'StubCodePageSize', 4);
    const method = data.pointer(precodeData, 'FixupPrecodeData', 'MethodDesc');
    const intoChunk = data.number(method, 'MethodDesc', 'ChunkIndex', 1) * data.global('MethodDescAlignment');
    const chunk = method - intoChunk - data.offsetOf('MethodDescChunk', '!');
    // The row's low bits are in the method, and the others in its chunk.
    const lowRange = 2 ** data.global('MethodDescTokenRemainderBitCount');
    const low = data.number(method, 'MethodDesc', 'Flags3AndTokenRemainder', 2) % lowRange;
    const row = (data.number(chunk, 'MethodDescChunk', 'FlagsAndTokenRange', 2) * lowRange + low) % 2 ** TOKEN_BITS;
    const type = data.pointer(chunk, 'MethodDescChunk', 'MethodTable');
    const metadata = this.#metadataOf(data, data.pointer(type, 'MethodTable', 'Module'));
    const typeName = metadata.typeName(data.number(type, 'MethodTable', 'MTFlags2', 4) >>> TYPE_ROW_SHIFT);
    const { name, hasParameters } = metadata.method(row);
    return readableMethod(typeName, name, hasParameters ? '…' : '');
  }

  #metadataOf(data: RuntimeData, module: Address): Metadata {
    const image = data.pointer(data.pointer(module, 'Module', 'PEAssembly'), 'PEAssembly', 'PEImage');
    const layout = data.pointer(image, 'PEImage', 'LoadedImageLayout');
    const base = data.pointer(layout, 'PEImageLayout', 'Base');
    const mapped = (data.number(layout, 'PEImageLayout', 'Flags', 4) & IMAGE_IS_MAPPED) !== 0;
    const metadata = this.#metadata.get(base) ?? new Metadata(data.constantReader(base), mapped);
    this.#metadata.set(base, metadata);
    return metadata;
  }
}
