// How values and addresses move from one iteration to the next. The iteration is run a few times on made-up numbers:
// sums are computed, and any other result is a hash of its inputs. What then advances evenly does so for any input,
// however the compiler has copied, scaled or spilled the counter.
import { type Effects, effectsOf, isMove, stepOf, sumOf } from '../../../isa/facts.ts';
import type { Instruction } from '../../../model/instruction.ts';
import type { Arch, MemoryOperand } from '../../../model/operation.ts';

export interface Motion extends Effects {
  row: number;
  instruction: Instruction;
  /** Made up, but accesses to one array lie their true distance apart. */
  address: number;
  /** How far its memory access moves with each iteration: 0 without one, null if it follows the data. */
  stride: number | null;
  /** How much its result grows with each iteration; null if it follows the data. */
  growth: number | null;
  /** Whether anything that it reads follows the data, and not only the count of iterations. */
  usesData: boolean;
}

/** The first iteration fills registers that the loop carries over, and three more show whether a step is even. */
const ITERATIONS = 4;

function hash(...values: number[]): number {
  let state = 1;
  for (const value of values) {
    state = Math.imul(state ^ value ^ Math.imul(value / 2 ** 32, 0x2c1b3c6d), 0x297a2d39);
    state = Math.imul(state ^ (state >>> 15), 0x735a2d97);
    state ^= state >>> 13;
  }
  return state >>> 0;
}

function evenStep(values: readonly number[]): number | null {
  const [a, b, c] = values.slice(-3) as [number, number, number];
  return c - b === b - a ? b - a : null;
}

class Machine {
  private readonly registers = new Map<string, number>([['xzr', 0]]);
  private readonly memory = new Map<number, number>();

  private get(family: string | undefined): number {
    if (family === undefined) return 0;
    if (!this.registers.has(family)) this.registers.set(family, hash(this.registers.size, -1));
    return this.registers.get(family)!;
  }

  private addressOf({ base, index, scale, displacement, writeback }: MemoryOperand): number {
    const start = this.get(base?.family);
    return writeback === 'post' ? start : start + this.get(index?.family) * scale + displacement;
  }

  run(arch: Arch, instruction: Instruction, effects: Effects, row: number): Record<keyof History, number> {
    const { reads, writes, load, store } = effects;
    const access = load ?? store;
    const address = access ? this.addressOf(access) : 0;
    const inputs = reads.map((family) => this.get(family));
    const loaded = load ? (this.memory.get(address) ?? hash(address)) : 0;
    const [first, second] = instruction.operands;
    const source = [first, second].find((operand) => operand?.kind === 'register');
    const sum = sumOf(arch, instruction);

    let result = hash(row, loaded, ...inputs);
    if (sum) result = sum.terms.reduce((total, [family, scale]) => total + this.get(family) * scale, sum.amount);
    else if (access && isMove(arch, instruction) && instruction.operands.length === 2)
      result = load || !source ? loaded : this.get(source.register.family);

    const step = access?.writeback ? stepOf(arch, instruction) : null;
    const stepped = step ? this.get(step.family) + step.amount : 0;
    for (const family of writes) this.registers.set(family, family === step?.family ? stepped : result);
    if (store) this.memory.set(address, result);
    return { addresses: address, results: result, inputs: inputs.reduce((total, value) => total + value, loaded) };
  }
}

type History = Record<'addresses' | 'results' | 'inputs', number[]>;

/** `rows` are one iteration of a loop, in the order in which they run. */
export function motionsOf(arch: Arch, instructions: readonly Instruction[], rows: readonly number[]): Motion[] {
  const machine = new Machine();
  const steps = rows.map((row) => {
    const instruction = instructions[row]!;
    const history: History = { addresses: [], results: [], inputs: [] };
    return { row, instruction, effects: effectsOf(arch, instruction), history };
  });
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    for (const { row, instruction, effects, history } of steps) {
      const seen = machine.run(arch, instruction, effects, row);
      for (const key of ['addresses', 'results', 'inputs'] as const) history[key].push(seen[key]);
    }
  }
  return steps.map(({ row, instruction, effects, history }) => ({
    ...effects,
    row,
    instruction,
    address: history.addresses.at(-1)!,
    stride: evenStep(history.addresses),
    growth: evenStep(history.results),
    usesData: evenStep(history.inputs) === null,
  }));
}
