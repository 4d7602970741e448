import { runInThisContext } from 'node:vm';
import { now, type Time } from '../../model/address.ts';

export type Callee = (input: unknown) => unknown;

export interface Loop {
  /** A method that does nothing, to measure the loop's own cost with. */
  empty: Callee;
  /** Calls `run` that many times. */
  time(run: Callee, input: unknown, operations: number): Promise<{ start: Time; end: Time }>;
}

const UNROLL = 16;

function compile<T>(source: string): T {
  return runInThisContext(source, { filename: 'hotasm-loop' });
}

/**
 * The loop that calls a benchmark. Its call sites first see several other functions, so V8 never inlines the benchmark
 * into it. The benchmark thus keeps a listing of its own, its result cannot be dropped nor its work hoisted out of the
 * loop, and the empty method is timed in the very same machine code.
 */
export async function makeLoop(awaits: boolean): Promise<Loop> {
  const [prefix, name, wait] = awaits ? ['async ', 'hotasmAsyncLoop', 'await '] : ['', 'hotasmLoop', ''];
  const call = `result = ${wait}run(input);`;
  const loop = compile<(run: Callee, input: unknown, count: number) => unknown>(
    `(${prefix}function ${name}(run, input, count) {
      let result;
      for (; count >= ${UNROLL}; count -= ${UNROLL}) { ${call.repeat(UNROLL)} }
      for (; count > 0; count--) { ${call} }
      return result;
    })`,
  );
  const empties = [1, 2, 3].map((id) => compile<Callee>(`(${prefix}function empty${id}(input) {})`));
  for (let round = 0; round < 1000; round++) await loop(empties[round % empties.length]!, undefined, UNROLL + 1);
  return {
    empty: empties[0]!,
    async time(run, input, operations): Promise<{ start: Time; end: Time }> {
      const start = now();
      const result = loop(run, input, operations);
      if (awaits) await result;
      return { start, end: now() };
    },
  };
}
