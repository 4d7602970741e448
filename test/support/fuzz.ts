import { HotasmError } from '../../src/model/errors.ts';

/** Quick by default; `FUZZ_RUNS=100000` is the long run. */
export const fuzzRuns = Number(process.env.FUZZ_RUNS ?? 300);
export const fuzzTimeout = 60_000 + fuzzRuns * 50;

/** Caps that only a runaway parser reaches. The time is CPU time, which a busy machine does not stretch. */
const MAX_CPU_MICROSECONDS = 5e6;
const MAX_GROWTH_BYTES = 1e9;

/** Numbers in [0, 1) from a seed. */
export function seededRandom(seed: number) {
  let state = seed >>> 0;
  return () => {
    state = (state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** A copy with a few bytes changed, a run of them set to an extreme, or a span dropped, repeated or cut off. */
export function mutate(original: Uint8Array, random: () => number) {
  const below = (limit) => Math.floor(random() * limit);
  let bytes = Buffer.from(original);
  for (let edits = 1 + below(4); edits > 0 && bytes.length > 0; edits--) {
    // Headers steer a parser most, so a third of the edits go near the start.
    const at = below(random() < 0.33 ? Math.min(bytes.length, 256) : bytes.length);
    const end = Math.min(bytes.length, at + 1 + below(200));
    const kind = below(10);
    if (kind < 4) bytes[at] = below(256);
    else if (kind < 7) bytes.fill([0, 0x7f, 0x80, 0xff][below(4)], at, Math.min(end, at + 2 ** below(4)));
    else if (kind === 7) bytes = Buffer.concat([bytes.subarray(0, at), bytes.subarray(end)]);
    else if (kind === 8) bytes = Buffer.concat([bytes.subarray(0, end), bytes.subarray(at)]);
    else bytes = bytes.subarray(0, at);
  }
  return bytes;
}

/**
 * Feeds mutations of the samples to a parser, which must return or throw a HotasmError within the caps.
 * Returns how many inputs it accepted and refused.
 */
export async function fuzz(samples: Uint8Array[], parse: (bytes: Buffer) => unknown) {
  const outcome = { accepted: 0, refused: 0 };
  const memoryBefore = process.memoryUsage.rss();
  for (let seed = 0; seed < fuzzRuns; seed++) {
    const cpuBefore = process.cpuUsage();
    try {
      await parse(mutate(samples[seed % samples.length], seededRandom(seed)));
      outcome.accepted++;
    } catch (error) {
      if (!(error instanceof HotasmError)) throw new Error(`Seed ${seed} crashed the parser`, { cause: error });
      outcome.refused++;
    }
    if (process.cpuUsage(cpuBefore).user > MAX_CPU_MICROSECONDS) throw new Error(`Seed ${seed} took too long`);
    if (process.memoryUsage.rss() - memoryBefore > MAX_GROWTH_BYTES)
      throw new Error(`Seed ${seed} took too much memory`);
  }
  return outcome;
}
