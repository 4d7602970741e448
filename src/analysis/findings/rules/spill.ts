import { isAtomic, isStackSlot, setsFramePointer } from '../../../isa/facts.ts';
import { hotLoopsOf } from '../facts/hot-path.ts';
import { loopMotionsOf } from '../facts/loop-shape.ts';
import { atRows, type Rule, type Subject } from '../rule.ts';
import { counted } from '../words.ts';

/** A few reloads of values that do not change cost next to nothing. */
const LEAST_RELOADED_SLOTS = 4;
const PROLOGUE_ROWS = 24;

function hasFramePointer({ arch, compiler, instructions }: Subject): boolean {
  return compiler === 'v8' || instructions.slice(0, PROLOGUE_ROWS).some((row) => setsFramePointer(arch, row));
}

// A loop that makes calls has no motions, and is left alone: it must save its registers around them.
export const spill: Rule = {
  kind: 'spill',
  inCode: (subject) =>
    hotLoopsOf(subject.instructions).flatMap((loop) => {
      const { arch, instructions } = subject;
      const framed = hasFramePointer(subject);
      const traffic = loopMotionsOf(arch, instructions, loop).filter(({ instruction, load, store }) => {
        const access = load ?? store;
        return access && isStackSlot(arch, access, framed) && !isAtomic(arch, instruction);
      });
      const [loads, stores] = [traffic.filter(({ load }) => load), traffic.filter(({ store }) => store)];
      const reloaded = new Set(loads.map(({ address }) => address));
      if (reloaded.size < LEAST_RELOADED_SLOTS && !stores.some(({ address }) => reloaded.has(address))) return [];
      const slots = new Set(traffic.map(({ address }) => address)).size;
      const amounts = `${counted(loads.length, 'load')} and ${counted(stores.length, 'store')} an iteration`;
      const message = `The loop keeps ${counted(slots, 'value')} on the stack, at ${amounts}; fewer live values, or a method of its own, may keep them in registers.`;
      const rows = traffic.map(({ row }) => row);
      return atRows(subject, rows, message, { slots, loads: loads.length, stores: stores.length });
    }),
};
