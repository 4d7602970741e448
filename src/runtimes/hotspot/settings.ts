import { check } from './memory.ts';
import type { VmAccess } from './structs.ts';

const FLAGS = [
  'DebugNonSafepoints',
  'PreserveFramePointer',
  'UseJVMCICompiler',
  'UseSerialGC',
  'CodeEntryAlignment',
] as const;
const MAX_FLAGS = 10_000;

type Flag = (typeof FLAGS)[number];
/** The low byte of each flag that this build has. */
export type Flags = Partial<Record<Flag, number>>;

export interface Version {
  /** `21.0.4` */
  release: string;
  /** 21 */
  feature: number;
}

export function readVersion({ memory, structs }: VmAccess): Version {
  const release = /^\d+(\.\d+)*/.exec(memory.stringAt(structs.place('Abstract_VM_Version::_s_vm_release')))?.[0];
  check(release, 'its version');
  // Up to Java 8, the VM had version numbers of its own, which look like those of today's Java.
  if (structs.has('CodeCache::_heap')) return { release: '8 or older', feature: 8 };
  return { release, feature: Number.parseInt(release, 10) };
}

export function readFlags({ memory, structs }: VmAccess): Flags {
  const table = memory.pointer(structs.place('JVMFlag::flags'));
  // The last entry is blank.
  const count = Math.min(memory.i32(structs.place('JVMFlag::numFlags')) - 1, MAX_FLAGS);
  const [name, value] = [structs.place('JVMFlag::_name'), structs.place('JVMFlag::_addr')];
  const size = structs.sizeOf('JVMFlag');
  const flags: Flags = {};
  for (let flag = table; flag < table + count * size; flag += size) {
    const spelled = memory.stringAt(flag + name) as Flag;
    if (FLAGS.includes(spelled)) flags[spelled] = memory.u8(memory.pointer(flag + value));
  }
  return flags;
}

/** The main class or jar with its arguments. */
export function readCommand({ memory, structs }: VmAccess): string {
  return memory.stringAt(structs.place('Arguments::_java_command'));
}
