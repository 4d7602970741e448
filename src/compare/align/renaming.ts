// Tells a consistent renaming of registers from a change in which values an instruction works on. Allocators rename
// each live range on its own, so a register is bound to its counterpart only from one write to the next.
import { effectsOf } from '../../isa/facts.ts';
import { type AlignedRow, bothSides, SIDES, type SideName, type Sides } from '../../model/comparison.ts';
import type { Instruction } from '../../model/instruction.ts';
import type { Arch } from '../../model/operation.ts';
import { familiesOf, type KeyedCode } from './keys.ts';

interface Binding {
  /** Some instruction reads one of its two registers where the other side reads a third. */
  broken: boolean;
}

/** Written by an instruction with no counterpart, so it may stand for any register. */
const LOOSE: Binding = { broken: false };

class Bindings {
  private readonly bound = bothSides(() => new Map<string, Binding>());

  write(families: Sides<string>): Binding {
    const binding = { broken: false };
    for (const side of SIDES) this.bound[side].set(families[side], binding);
    return binding;
  }

  read(families: Sides<string>): Binding {
    const { base, new: next } = bothSides((side) => this.bound[side].get(families[side]));
    if (base === LOOSE || next === LOOSE || (!base && !next)) return this.write(families);
    if (base === next) return base!;
    for (const binding of [base, next]) if (binding) binding.broken = true;
    return { broken: true };
  }

  loosen(side: SideName, families: readonly string[]): void {
    for (const family of families) this.bound[side].set(family, LOOSE);
  }

  clear(): void {
    for (const side of SIDES) this.bound[side].clear();
  }
}

/** Of the rows whose two instructions have one form, those that use other registers in a way that is no renaming. */
export function inconsistentRows(codes: Sides<KeyedCode>, rows: readonly AlignedRow[]): Set<AlignedRow> {
  const { arch } = codes.base;
  const bindings = new Bindings();
  const reliedOn = rows.map((row) => {
    const { base, new: next } = bothSides((side) => codes[side].instructions[row[side] ?? -1]);
    const isPaired = base && next && codes.base.form[row.base!] === codes.new.form[row.new!];
    const relied = isPaired ? step(arch, base, next, bindings) : [];
    if (base && !isPaired) bindings.loosen('base', effectsOf(arch, base).writes);
    if (next && !isPaired) bindings.loosen('new', effectsOf(arch, next).writes);
    // What follows a jump is reached from elsewhere, with other bindings.
    if (['jump', 'return', 'trap'].includes((next ?? base)!.flow)) bindings.clear();
    return relied;
  });
  return new Set(rows.filter((_, at) => reliedOn[at]!.some(({ broken }) => broken)));
}

/** Applies two instructions of one form, and returns the bindings of the differing registers that they read. */
function step(arch: Arch, base: Instruction, next: Instruction, bindings: Bindings): Binding[] {
  const { reads, writes } = effectsOf(arch, base);
  const counterparts = familiesOf(next);
  const uses = familiesOf(base).map((family, at) => ({ base: family, new: counterparts[at]! }));
  // Sources come last, so in `mov rax, [rax]` the one read belongs to the second use.
  const sources = uses.toReversed().filter((use) => takeOut(reads, use.base));
  const relied = sources.map((use) => ({ use, binding: bindings.read(use) }));
  for (const use of uses) if (takeOut(writes, use.base) && !sources.includes(use)) bindings.write(use);
  for (const side of SIDES) bindings.loosen(side, writes);
  return relied.filter(({ use }) => use.base !== use.new).map(({ binding }) => binding);
}

function takeOut(families: string[], family: string): boolean {
  const at = families.indexOf(family);
  return at >= 0 && families.splice(at, 1).length > 0;
}
