import { type Address, rangeAt } from '../../model/address.ts';
import type { CodeUnit } from '../../model/code.ts';
import type { Span } from './blobs.ts';
import { originalBytecode } from './bytecodes.ts';
import { copiedUnit } from './copied-unit.ts';
import { interpreterIdentity } from './names.ts';
import type { VmAccess } from './structs.ts';

interface Codelet extends Span {
  unit: CodeUnit;
}

/** Until a method's entry code has made its frame, the frame pointer is whatever a compiled caller left in it. */
const BEFORE_THE_FRAME = /^method entry point \(kind = (?!native)/;

/** The interpreter is a row of codelets, one for each bytecode and a few more. It is made once, and never changes. */
export class Interpreter {
  readonly #vm: VmAccess;
  readonly #framesKept: boolean;
  readonly #alignment: number;
  readonly #layout;
  readonly #codelets: Codelet[] = [];
  readonly #bytecodes = new Map<number, string>();
  #readBytes = 0;

  constructor(vm: VmAccess, framesKept: boolean, alignment: number) {
    const { structs } = vm;
    this.#vm = vm;
    this.#framesKept = framesKept;
    this.#alignment = alignment;
    this.#layout = {
      queue: structs.place('AbstractInterpreter::_code'),
      buffer: structs.place('StubQueue::_stub_buffer'),
      used: structs.place('StubQueue::_queue_end'),
      limit: structs.place('StubQueue::_buffer_limit'),
      size: structs.place('InterpreterCodelet::_size'),
      description: structs.place('InterpreterCodelet::_description'),
      bytecode: structs.place('InterpreterCodelet::_bytecode'),
      header: structs.sizeOf('InterpreterCodelet'),
    };
  }

  find(address: Address): CodeUnit | null {
    return rangeAt(this.#codelets, address)?.unit ?? null;
  }

  /** The codelets' descriptions are the VM's own list of bytecodes, the ones that it rewrites to included. */
  bytecodeName(opcode: number): string | undefined {
    return this.#bytecodes.get(opcode);
  }

  /** Copies the codelets that have been finished since the last call. */
  refresh(): void {
    const { memory } = this.#vm;
    const layout = this.#layout;
    const queue = memory.pointer(layout.queue);
    if (queue === 0) return;
    const buffer = memory.pointer(queue + layout.buffer);
    const used = memory.i32(queue + layout.used);
    // Until the queue is cut down to what it holds, its last codelet may be half made.
    const finished = memory.i32(queue + layout.limit) === used ? used : used - 1;
    while (this.#readBytes < finished) {
      const start = buffer + this.#readBytes;
      const size = memory.i32(start + layout.size);
      if (size <= layout.header || this.#readBytes + size > finished) return;
      this.#add(start, start + size);
      this.#readBytes += size;
    }
  }

  #add(start: Address, end: Address): void {
    const { memory } = this.#vm;
    const description = memory.stringAt(start + this.#layout.description);
    const opcode = memory.i32(start + this.#layout.bytecode);
    if (opcode >= 0 && !this.#bytecodes.has(opcode)) this.#bytecodes.set(opcode, originalBytecode(description));
    const code = { start: Math.ceil((start + this.#layout.header) / this.#alignment) * this.#alignment, end };
    const keepsFrame = this.#framesKept || !BEFORE_THE_FRAME.test(description);
    this.#codelets.push({ start, end, unit: copiedUnit(memory, code, interpreterIdentity(description), keepsFrame) });
  }
}
