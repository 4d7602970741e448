import type { Address } from '../../model/address.ts';
import type { Scope } from '../../model/instruction.ts';
import { type Bytecode, describeBytecode } from './bytecodes.ts';
import { CompressedStream, readLineTable } from './compressed.ts';
import { ConstantPool, poolLayout } from './constant-pool.ts';
import { check } from './memory.ts';
import { type JavaMethod, methodName } from './names.ts';
import type { VmAccess } from './structs.ts';

/** Whether the nmethod for which something was read is still alive, and with it every class that it mentions. */
export type Witness = () => boolean;

export interface Method extends JavaMethod {
  /** `Max.max(int[])` */
  readonly readable: string;
  /** `bci` is -1 for the method's entry and exit. */
  scopeAt(bci: number): Scope;
  bytecodeAt(bci: number): Bytecode | null;
}

export interface MethodContext {
  feature: number;
  bytecodeName(opcode: number): string | undefined;
  sourceLine(file: string, line: number): string | null;
}

interface MethodBody {
  code: Uint8Array;
  lines: [number, number][];
  file: string | null;
}

const HAS_LINE_TABLE = 1;

function memoized<Value>(compute: (key: number) => Value): (key: number) => Value {
  const values = new Map<number, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key)!;
  };
}

/** An unloaded class's memory goes to the next class, so an entry holds only as long as its witness does. */
class MetadataCache<Value> {
  readonly #entries = new Map<Address, { value: Value; witness: Witness }>();

  get(address: Address, witness: Witness, read: () => Value): Value {
    const entry = this.#entries.get(address);
    if (entry && (entry.witness === witness || entry.witness())) return entry.value;
    const value = read();
    this.#entries.set(address, { value, witness });
    return value;
  }
}

function lineAt(table: readonly [number, number][], bci: number): number | null {
  let best: [number, number] | undefined;
  for (const entry of table) {
    if (entry[0] === bci) return entry[1];
    if (entry[0] < bci && (!best || entry[0] >= best[0])) best = entry;
  }
  return best?.[1] ?? null;
}

/** Returns a function that reads the Method at an address. Its scopes and bytecodes need the VM to be alive. */
export function methodReader(vm: VmAccess, context: MethodContext): (address: Address, witness: Witness) => Method {
  const { memory, structs } = vm;
  const layout = {
    constMethod: structs.place('Method::_constMethod'),
    pool: structs.place('ConstMethod::_constants'),
    name: structs.place('ConstMethod::_name_index'),
    descriptor: structs.place('ConstMethod::_signature_index'),
    flags: structs.place('ConstMethod::_flags._flags', 'ConstMethod::_flags'),
    codeSize: structs.place('ConstMethod::_code_size'),
    words: structs.place('ConstMethod::_constMethod_size'),
    header: structs.sizeOf('ConstMethod'),
  };
  const ofPools = poolLayout(vm);
  const pools = new MetadataCache<ConstantPool>();
  const methods = new MetadataCache<Method>();

  /** The bytecodes follow the ConstMethod, and the line table follows them. */
  function readBody(constMethod: Address, pool: ConstantPool): MethodBody {
    const bytes = memory.bytes(constMethod + layout.header, 8 * memory.i32(constMethod + layout.words) - layout.header);
    const codeSize = memory.u16(constMethod + layout.codeSize);
    const hasLines = memory.u8(constMethod + layout.flags) & HAS_LINE_TABLE;
    const lines = hasLines ? readLineTable(new CompressedStream(bytes.subarray(codeSize), context.feature)) : [];
    return { code: bytes.subarray(0, codeSize), lines, file: pool.sourceFile() };
  }

  function read(address: Address, witness: Witness): Method {
    const constMethod = memory.pointer(address + layout.constMethod);
    const poolAddress = memory.pointer(constMethod + layout.pool);
    const pool = pools.get(poolAddress, witness, () => new ConstantPool(memory, ofPools, poolAddress));
    const named = {
      holder: pool.holder,
      name: pool.text(memory.u16(constMethod + layout.name)),
      descriptor: pool.text(memory.u16(constMethod + layout.descriptor)),
    };
    check(named.descriptor.startsWith('('), 'a method descriptor');
    const readable = methodName(named);
    let body: MethodBody | undefined;
    return {
      ...named,
      readable,
      scopeAt: memoized((bci) => {
        body ??= readBody(constMethod, pool);
        const { file } = body;
        const line = lineAt(body.lines, Math.max(bci, 0));
        const text = file && line ? context.sourceLine(file, line) : null;
        return { method: readable, file, line, bci: bci < 0 ? null : bci, text };
      }),
      bytecodeAt: memoized((bci) => {
        body ??= readBody(constMethod, pool);
        const name = context.bytecodeName(body.code[bci] ?? -1);
        return name ? describeBytecode(name, body.code.subarray(bci + 1, bci + 5), pool) : null;
      }),
    };
  }

  return (address, witness) => methods.get(address, witness, () => read(address, witness));
}
