import { getHeapSpaceStatistics } from 'node:v8';
import { now } from '../../model/address.ts';
import type { Message } from '../messages.ts';
import type { ModuleCase } from './cases.ts';
import { type Callee, type Loop, makeLoop } from './loop.ts';
import type { Settings } from './settings.ts';

const MILLISECOND = 1e6;
/** The code has settled when, for this long, nothing was compiled and no step was clearly the fastest so far. */
const QUIET_NS = 250 * MILLISECOND;
/** V8 optimises a function by how much it has run, so slow benchmarks also need this many quiet steps. */
const QUIET_STEPS = 8;
const MAX_WARMUP_NS = 4000 * MILLISECOND;
const STEP_NS = 10 * MILLISECOND;
const OVERHEAD_STEPS = 9;
const MIN_ITERATIONS = 6;
/** The loop's counter stays a small integer, and so its code stays the same. */
const MAX_OPERATIONS = 2 ** 30 - 1;

function operationsFor(nanoseconds: number, nsPerOp: number): number {
  return Math.min(MAX_OPERATIONS, Math.max(1, Math.round(nanoseconds / nsPerOp)));
}

/** Each call runs one step and gives its time per operation. It is also the pilot: steps grow to their length. */
function stepper(loop: Loop, run: Callee, input: unknown): () => Promise<number> {
  let operations = 1;
  return async () => {
    const { start, end } = await loop.time(run, input, operations);
    const nsPerOp = (end - start) / operations;
    operations = Math.min(operations * 8, operationsFor(STEP_NS, nsPerOp));
    return nsPerOp;
  };
}

function codeBytes(): number {
  const spaces = getHeapSpaceStatistics().filter((space) => space.space_name.startsWith('code'));
  return spaces.reduce((bytes, space) => bytes + space.space_used_size, 0);
}

/** Returns the time per operation, and whether the code settled. */
async function warmUp(step: () => Promise<number>, fixedMs: number | null): Promise<[number, boolean]> {
  const deadline = now() + (fixedMs === null ? MAX_WARMUP_NS : fixedMs * MILLISECOND);
  let [best, code, changed, quietSteps] = [Infinity, 0, now(), 0];
  do {
    const nsPerOp = await step();
    const bytes = codeBytes();
    quietSteps++;
    if (bytes > code || nsPerOp < best * 0.85) [changed, quietSteps] = [now(), 0];
    [best, code] = [Math.min(best, nsPerOp), bytes];
    if (fixedMs === null && quietSteps >= QUIET_STEPS && now() - changed > QUIET_NS) break;
  } while (now() < deadline);
  return [best, fixedMs !== null || quietSteps > 0];
}

function isThenable(value: unknown): boolean {
  return typeof (value as PromiseLike<unknown> | null)?.then === 'function';
}

export async function measure(
  { run, values }: ModuleCase,
  settings: Settings,
  send: (message: Message) => void,
): Promise<void> {
  const input = run.setup ? await run.setup(values) : values;
  send({ type: 'stage', stage: 'pilot' });
  const first = run(input);
  const loop = await makeLoop(isThenable(first));
  await first;

  const emptyStep = stepper(loop, loop.empty, input);
  // This has V8 optimise the loop before the benchmark runs in it.
  for (let round = 0; round < 12; round++) await emptyStep();

  const warmupSeconds = (settings.warmupMs ?? 500) / 1000;
  const plannedMs = settings.iterations ? settings.iterations * settings.iterationMs : settings.budgetMs;
  send({ type: 'stage', stage: 'warm-up', secondsLeft: warmupSeconds + plannedMs / 1000 });
  const [nsPerOp, settled] = await warmUp(stepper(loop, run, input), settings.warmupMs);
  if (!settled) {
    const text = 'The code was still changing when the warm-up ended. Give it longer with -- --warmup <ms>.';
    send({ type: 'note', text });
  }
  for (let round = 0; round < OVERHEAD_STEPS; round++) send({ type: 'overhead', nsPerOp: await emptyStep() });

  const operations = operationsFor(settings.iterationMs * MILLISECOND, nsPerOp);
  const iterationMs = (operations * nsPerOp) / MILLISECOND;
  const count = settings.iterations ?? Math.max(MIN_ITERATIONS, Math.round(settings.budgetMs / iterationMs));
  for (let left = count; left > 0; left--) {
    const { pid } = process;
    send({ type: 'begin', pid, threads: [pid], single: count === 1, secondsLeft: (left * iterationMs) / 1000 });
    const { start, end } = await loop.time(run, input, operations);
    send({ type: 'end', start, end });
    send({ type: 'result', operations, nsPerOp: (end - start) / operations });
  }
}
