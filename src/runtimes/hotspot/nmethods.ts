import type { Address } from '../../model/address.ts';
import type { CodeBody, CodeUnit } from '../../model/code.ts';
import type { Identity } from '../../model/profile.ts';
import { attempt, check } from './memory.ts';
import { type MethodContext, methodReader, type Witness } from './methods.ts';
import { compiledIdentity, wrapperIdentity } from './names.ts';
import { type BodyContext, bodyReader } from './nmethod-body.ts';
import type { Flags } from './settings.ts';
import type { VmAccess } from './structs.ts';

export interface NmethodContext extends BodyContext, MethodContext {
  flags: Flags;
  /** The number of the current poll. */
  poll(): number;
}

const NOT_OSR = -1;
const TOP_LEVEL = 4;

/** Returns a function that reads a compiled method. `isPresent` says whether its blob is still the same one. */
export function nmethodReader(vm: VmAccess, context: NmethodContext): (blob: Address, isPresent: Witness) => CodeUnit {
  const { memory, structs } = vm;
  const { blobs, flags } = context;
  const [levelField, entryBciField] = [structs.place('nmethod::_comp_level'), structs.place('nmethod::_entry_bci')];
  const frameSize = structs.integer(memory, 'CodeBlob::_frame_size');
  const readMethod = methodReader(vm, context);
  const readBody = bodyReader(vm, context);
  const topCompiler = flags.UseJVMCICompiler ? 'jvmci' : 'c2';

  return (blob, isPresent) => {
    const methodAddress = blobs.method(blob);
    const isIntact = (): boolean => isPresent() && blobs.method(blob) === methodAddress;
    let intactIn = -1;
    // Once a poll is enough, since the methods that it vouches for were compiled before the poll began.
    const witness = (): boolean => {
      if (intactIn !== context.poll() && isIntact()) intactIn = context.poll();
      return intactIn === context.poll();
    };
    const { start, end } = blobs.code(blob);
    const method = readMethod(methodAddress, witness);
    const level = memory.u8(blob + levelField);
    const entryBci = memory.i32(blob + entryBciField);
    check(level <= TOP_LEVEL && entryBci >= NOT_OSR, 'an nmethod');
    const compileId = blobs.key(blob);
    const compiler = level < TOP_LEVEL ? 'c1' : topCompiler;
    const identity: Identity =
      level === 0
        ? wrapperIdentity(method, compileId)
        : compiledIdentity(method, { compiler, level, compileId, osrBci: entryBci === NOT_OSR ? null : entryBci });

    let body: CodeBody | null = null;
    const copy = (): CodeBody | null => {
      memory.forget();
      const copied = isIntact() ? readBody(blob, (address) => readMethod(address, witness)) : null;
      // It may have been freed while it was read. If it is the VM that has gone, what was read is good.
      memory.forget();
      return attempt(isIntact) === false ? null : copied;
    };
    return {
      address: start,
      size: end - start,
      named: true,
      // A JNI wrapper always links its frame. A method-handle intrinsic has none.
      keepsFramePointer: flags.PreserveFramePointer === 1 || (level === 0 && frameSize(blob) > 0),
      identity: () => identity,
      retain: () => {
        body ??= attempt(copy);
      },
      body: () => body,
    };
  };
}
