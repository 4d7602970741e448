// What each compiler's code takes for granted.
import type { Arch } from '../../../model/operation.ts';
import type { Func } from '../../../model/profile.ts';

export type Compiler = 'v8' | 'hotspot' | 'dotnet' | 'other';

const TIERS: [RegExp, Compiler][] = [
  [/^(TurboFan|Maglev|Sparkplug|wasm )/, 'v8'],
  [/^(c[12]|jvmci)\b/, 'hotspot'],
  [/^(tier \d|(full|min) opts|ReadyToRun)/, 'dotnet'],
];

/** The register that points to the VM's own data: the thread in HotSpot, the isolate in V8. */
const VM_REGISTERS: Partial<Record<Compiler, Record<Arch, string>>> = {
  v8: { x64: 'r13', arm64: 'x26' },
  hotspot: { x64: 'r15', arm64: 'x28' },
};

/** .NET passes an interface call's cell to the dispatch stub in this register. */
export const DISPATCH_CELL_REGISTER: Record<Arch, string> = { x64: 'r11', arm64: 'x11' };

export function compilerOf({ tier, partial }: Func): Compiler {
  return TIERS.find(([pattern]) => pattern.test(tier ?? ''))?.[1] ?? (partial ? 'hotspot' : 'other');
}

export function vmRegisterOf(compiler: Compiler, arch: Arch): string | null {
  return VM_REGISTERS[compiler]?.[arch] ?? null;
}
