import { type Address, type Time, viewOf } from '../../model/address.ts';
import type { CodeUnit, Located } from '../../model/code.ts';
import { Blobs } from './blobs.ts';
import { type CodeHeap, heapReader } from './code-heap.ts';
import { Interpreter } from './interpreter.ts';
import type { Machine } from './machine.ts';
import { attempt, Unreadable } from './memory.ts';
import type { MethodContext, Witness } from './methods.ts';
import type { Callee } from './nmethod-body.ts';
import { nmethodReader } from './nmethods.ts';
import { entryReader } from './sections.ts';
import type { Flags } from './settings.ts';
import type { VmAccess } from './structs.ts';
import { exportedRoutineAt } from './stub-lists.ts';
import { StubBlob } from './stubs.ts';
import { Tenancy, type Tenant } from './tenancy.ts';

export interface CacheContext extends Pick<MethodContext, 'feature' | 'sourceLine'> {
  machine: Machine;
  flags: Flags;
  /** The VM has been watched since it started. */
  fromBirth: boolean;
  clock(): Time;
}

const DISPATCH = /^(resolve_|I2C\/C2I adapters)|^Shared Runtime resolve_/;
/** Enough code to tell one method from another that was put in its place. */
const PROOF_BYTES = 48;
const IDLE_POLLS = 50;

function located(
  unit: CodeUnit | null | undefined,
  address: Address,
  from: Time,
  until: Time = Number.POSITIVE_INFINITY,
): Located | null {
  const holds = unit && address >= unit.address && address < unit.address + unit.size!;
  return holds ? { unit, start: unit.address, from, until } : null;
}

/** All the code that one VM has generated. Constructing it throws where the VM's layout is not understood. */
export class CodeCache {
  /** Some nmethod's scopes could not be decoded. */
  hasBadScopes = false;
  readonly #vm: VmAccess;
  readonly #context: CacheContext;
  readonly #blobs: Blobs;
  readonly #interpreter: Interpreter;
  readonly #readHeaps: (known: number) => CodeHeap[];
  readonly #readNmethod: (blob: Address, isPresent: Witness) => CodeUnit;
  readonly #entriesOf: (blob: Address) => Address[];
  readonly #heaps: Tenancy[] = [];
  readonly #methods = new WeakMap<Tenant, CodeUnit>();
  readonly #stubs = new WeakMap<Tenant, StubBlob>();
  #poll = 0;
  #collections = 0;
  /** The last poll that had a sample in generated code. */
  #sampledIn = -IDLE_POLLS;

  constructor(vm: VmAccess, context: CacheContext) {
    const { flags, machine } = context;
    this.#vm = vm;
    this.#context = context;
    this.#readHeaps = heapReader(vm);
    this.#blobs = new Blobs(vm);
    this.#entriesOf = entryReader(vm, this.#blobs);
    const alignment = flags.CodeEntryAlignment || machine.entryAlignment;
    this.#interpreter = new Interpreter(vm, flags.PreserveFramePointer === 1, alignment);
    this.#readNmethod = nmethodReader(vm, {
      ...context,
      blobs: this.#blobs,
      poll: () => this.#poll,
      bytecodeName: (opcode) => this.#interpreter.bytecodeName(opcode),
      calleeAt: (address) => this.#calleeAt(address),
      onBadScopes: () => {
        this.hasBadScopes = true;
      },
    });
  }

  get #sampled(): boolean {
    return this.#poll - this.#sampledIn < IDLE_POLLS;
  }

  get churning(): boolean {
    return this.#sampled && this.#heaps.some((heap) => heap.churning);
  }

  refresh(): void {
    const { clock, fromBirth } = this.#context;
    this.#poll++;
    this.#vm.memory.forget();
    for (const heap of this.#readHeaps(this.#heaps.length)) {
      this.#heaps.push(new Tenancy(heap, this.#blobs, clock, fromBirth));
    }
    this.#interpreter.refresh();
    const before = this.#collections;
    this.#collections = attempt(() => this.#countFullCollections()) ?? before;
    for (const heap of this.#heaps) heap.refresh(this.#sampled, this.#collections !== before);
  }

  find(address: Address, time: Time): Located | null {
    const heap = this.#heapAt(address);
    if (!heap) return null;
    this.#sampledIn = this.#poll;
    const codelet = this.#interpreter.find(address);
    if (codelet) return located(codelet, address, Number.NEGATIVE_INFINITY);
    let tenant: Tenant | null;
    try {
      tenant = heap.current(address) ?? this.#justFreed(heap, address);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      tenant = heap.lastKnown(address, time);
    }
    if (!tenant || time < tenant.from) {
      const former = heap.former(address, time);
      return former ? located(this.#methods.get(former), address, former.from, former.seenAt) : null;
    }
    const unit = attempt(() => this.#unitAt(heap, tenant, address));
    return located(unit, address, tenant.from);
  }

  /** Young collections free no code. The tables leave this count out; it follows the count of all collections. */
  #countFullCollections(): number {
    const { memory, structs } = this.#vm;
    const heap = memory.pointer(structs.place('Universe::_collectedHeap'));
    return heap && memory.i32(heap + structs.place('CollectedHeap::_total_collections') + 4);
  }

  #heapAt(address: Address): Tenancy | undefined {
    return this.#heaps.find(({ heap }) => heap.start <= address && address < heap.end);
  }

  /** Freed code stays in memory until its place is taken. If it is still there, nothing else has run there since. */
  #justFreed(heap: Tenancy, address: Address): Tenant | null {
    const tenant = heap.justFreed(address);
    const unit = tenant && this.#methods.get(tenant);
    const offset = address - (unit?.address ?? 0);
    const copied = unit?.body()?.bytes.subarray(Math.max(0, offset), offset + PROOF_BYTES);
    return copied?.length && Buffer.compare(copied, this.#vm.memory.bytes(address, copied.length)) === 0
      ? tenant
      : null;
  }

  #unitAt(heap: Tenancy, tenant: Tenant, address: Address): CodeUnit | null {
    if (tenant.key < 0) return this.#stubsOf(tenant).find(address);
    let unit = this.#methods.get(tenant);
    if (!unit) {
      const isPresent = (): boolean => heap.isPresent(tenant);
      unit = this.#readNmethod(tenant.blob, isPresent);
      this.#vm.memory.forget();
      if (attempt(isPresent) === false) return null;
      this.#methods.set(tenant, unit);
    }
    return unit;
  }

  #stubsOf(tenant: Tenant): StubBlob {
    const { machine, flags } = this.#context;
    const stubs =
      this.#stubs.get(tenant) ??
      new StubBlob(this.#vm, this.#blobs, tenant.blob, machine, flags.PreserveFramePointer === 1);
    this.#stubs.set(tenant, stubs);
    return stubs;
  }

  #calleeAt(address: Address): Callee | null {
    const heap = this.#heapAt(address);
    const tenant = heap?.current(address);
    if (!heap || !tenant) return null;
    // A call to an interpreted method leads to a stub in the caller itself, which is no entry.
    if (tenant.key >= 0 && !this.#entriesOf(tenant.blob).includes(address)) return null;
    const unit = this.#unitAt(heap, tenant, address);
    if (!unit) return null;
    const { name } = unit.identity();
    if (tenant.key >= 0) return { kind: 'method', name };
    if (name === 'InlineCacheBuffer') {
      // Up to Java 22, a call that has just been rebound goes through here until the next safepoint.
      const jump = this.#context.machine.cacheStubJump(viewOf(this.#vm.memory.bytes(address, 16)));
      return jump === null || this.#heapAt(address + jump)?.current(address + jump) === tenant
        ? null
        : this.#calleeAt(address + jump);
    }
    if (name.includes('UncommonTrapBlob')) return { kind: 'uncommon-trap', name };
    const routine = unit.address === address ? null : exportedRoutineAt(this.#vm, address);
    return { kind: DISPATCH.test(name) ? 'dispatch' : 'stub', name: routine ?? name };
  }
}
