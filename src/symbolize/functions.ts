import { type Decoder, lazyListing } from '../isa/index.ts';
import { withoutHome } from '../model/home.ts';
import type { Hits, Listing, MachineCode, Scope } from '../model/instruction.ts';
import type { Func, Identity } from '../model/profile.ts';
import { isHarnessCode } from '../runtimes/harness-code.ts';
import type { SampledUnit } from './sampled-unit.ts';
import type { DescribedThread } from './shares.ts';
import type { SourceFiles } from './source-files.ts';

/** The samples of one event, in one thread, at one offset. */
export interface UnitHit {
  offset: number;
  thread: DescribedThread;
  event: number;
  count: number;
  weight: number;
}

/** Turns summed periods into shares. */
export interface Scale {
  /** By event. */
  percentPerWeight: number[];
  /** For the first event in measured threads; null outside a benchmark. */
  nsPerWeight: number | null;
}

const COLD_PERCENT = 0.1;

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function hitColumns(unitHits: readonly UnitHit[], { percentPerWeight, nsPerWeight }: Scale): Hits {
  const offsets = [...new Set(unitHits.map((hit) => hit.offset))].sort((a, b) => a - b);
  const rowOf = new Map(offsets.map((offset, row) => [offset, row]));
  const zeros = (): number[] => offsets.map(() => 0);
  const [samples, nsPerOp, percents] = [zeros(), zeros(), percentPerWeight.map(zeros)];
  for (const { offset, thread, event, count, weight } of unitHits) {
    const row = rowOf.get(offset)!;
    percents[event]![row]! += weight * percentPerWeight[event]!;
    if (event !== 0) continue;
    samples[row]! += count;
    if (thread.measured) nsPerOp[row]! += weight * (nsPerWeight ?? 0);
  }
  return { offsets, samples, percents, nsPerOp: nsPerWeight === null ? null : nsPerOp };
}

function shareableIdentity(identity: Identity): Identity {
  return {
    ...identity,
    ...(isHarnessCode(identity) && { role: 'harness', source: 'harness' }),
    name: withoutHome(identity.name),
    symbol: withoutHome(identity.symbol),
    module: identity.module && withoutHome(identity.module),
  };
}

/** Only `targets` and `constants` need the code decoded, which a summary of thousands of functions must not wait for. */
function machineCodeOf(unit: SampledUnit, hits: Hits, decoder: Decoder, sourceFiles: SourceFiles): MachineCode {
  const { body, targets, constants } = unit.inspected!;
  let followed: Pick<MachineCode, 'targets' | 'constants'> | undefined;
  const follow = (): NonNullable<typeof followed> => {
    if (followed) return followed;
    unit.inspect(decoder, hits.offsets);
    followed = { targets: new Map([...targets].map(([offset, name]) => [offset, withoutHome(name)])), constants };
    return followed;
  };
  const completed = new Map<Scope, Scope>();
  const complete = (scope: Scope): Scope => {
    const { method, file, line, text } = scope;
    const result = completed.get(scope) ?? {
      ...scope,
      method: withoutHome(method),
      file: file && withoutHome(file),
      text: text ?? (file && line ? sourceFiles.line(file, line) : null),
    };
    completed.set(scope, result);
    return result;
  };
  return {
    address: unit.code.address,
    bytes: body.bytes,
    entries: body.entries ?? [],
    hits,
    get targets(): MachineCode['targets'] {
      return follow().targets;
    },
    get constants(): MachineCode['constants'] {
      return follow().constants;
    },
    scopes: (body.scopes ?? []).map((range) => ({ ...range, scopes: range.scopes.map(complete) })),
    marks: body.marks ?? new Map(),
  };
}

export function functionOf(
  unit: SampledUnit,
  unitHits: readonly UnitHit[],
  scale: Scale,
  { decoder, sourceFiles }: { decoder: Decoder | null; sourceFiles: SourceFiles },
): Func {
  const { code } = unit;
  const hits = hitColumns(unitHits, scale);
  const percents = hits.percents.map(sum);
  const sampled = unitHits.length > 0;
  const listingOf = (): Listing | null =>
    decoder && sampled && unit.inspected
      ? lazyListing(decoder, () => machineCodeOf(unit, hits, decoder, sourceFiles))
      : null;
  // A body may need files that will soon be gone, but making one for each of thousands of cold functions is slow.
  let listing = percents[0]! >= COLD_PERCENT ? listingOf() : undefined;
  return {
    ...shareableIdentity(code.identity()),
    address: code.size === null ? null : code.address,
    size: code.size,
    pid: code.space || code.size === null || code.address < 0 ? null : unit.image.pid,
    percents,
    samples: sum(hits.samples),
    nsPerOp: hits.nsPerOp && sum(hits.nsPerOp),
    partial: false,
    get listing(): Listing | null {
      if (listing === undefined) listing = listingOf();
      return listing;
    },
  };
}
