import { jumpTargetOf } from '../../analysis/blocks.ts';
import { controlFlowOf, loopAt } from '../../analysis/control-flow.ts';
import { hasOnlyLocalShares, localPercents, weightOf } from '../../analysis/cost.ts';
import type { Scope } from '../../model/instruction.ts';
import { warmRows } from '../folding.ts';
import { type Code, codeLine, labelsOf, mnemonicWidthOf, remarksLine } from '../instruction-text.ts';
import { loopCaptions } from '../loop-captions.ts';
import { placeOf } from '../names.ts';
import type { TimeScale } from '../numbers.ts';
import { type Line, type Segment, textOf } from '../segments.ts';
import type { PageListing, PageRow, PageScope } from './types.ts';

export interface ListingContext {
  scale: TimeScale | null;
  notes: ReadonlyMap<number, string>;
  /** The functions that calls can lead to, by name. */
  callees: ReadonlyMap<string, number>;
  unfolded: boolean;
}

/** Gives each distinct value one index. */
class Interned<T> {
  readonly values: T[] = [];
  private readonly indices = new Map<string, number>();

  indexOf(key: string, value: T): number {
    if (!this.indices.has(key)) this.indices.set(key, this.values.push(value) - 1);
    return this.indices.get(key)!;
  }
}

/** Digits that nobody reads only make the page larger. */
export function rounded(value: number): number {
  return Number(value.toPrecision(5));
}

export function pageListingOf(code: Code, { scale, notes, callees, unfolded }: ListingContext): PageListing {
  const { instructions } = code;
  const flow = controlFlowOf(instructions);
  const captions = loopCaptions(instructions, flow, scale);
  const heats = localPercents(instructions);
  const warm = warmRows(instructions, { first: 0, last: instructions.length - 1 }, Infinity);
  const labels = labelsOf(instructions);
  const mnemonicWidth = mnemonicWidthOf([...warm].map((row) => instructions[row]!));
  const segments = new Interned<Segment>();
  const chains = new Interned<PageScope[]>();
  const indicesOf = (line: Line): number[] =>
    line.map((segment) => segments.indexOf(`${segment.style} ${segment.text}`, segment));
  const chainOf = (scopes: readonly Scope[]): number => {
    const chain = scopes.map((scope) => ({
      place: placeOf(scope),
      method: scope.method,
      file: scope.file,
      text: scope.text,
    }));
    return chains.indexOf(chain.map(({ method, place }) => method + place).join('\n'), chain);
  };

  const rows = instructions.map((instruction, row): PageRow => {
    const shares = instruction.shares.map((_, event) => rounded(weightOf(instruction, event)));
    const remarks = remarksLine(instructions, row);
    const jump = jumpTargetOf(instruction) ?? undefined;
    return {
      label: labels[row]!,
      code: indicesOf(codeLine(code, row, mnemonicWidth)),
      remarks: remarks.length > 0 ? indicesOf(remarks) : undefined,
      shares: shares.some(Boolean) ? shares : undefined,
      heat: rounded(heats[row]!) || undefined,
      nsPerOp: rounded(instruction.nsPerOp ?? 0) || undefined,
      jump,
      callee: jump === undefined && instruction.target ? callees.get(instruction.target) : undefined,
      depth: loopAt(flow, row)?.depth,
      caption: textOf(captions.get(row) ?? []) || undefined,
      chain: instruction.scopes.length > 0 ? chainOf(instruction.scopes) : undefined,
      note: notes.get(row),
      gapBefore: instruction.gapBefore || undefined,
      warm: unfolded || warm.size === 0 || warm.has(row) || undefined,
    };
  });
  return { segments: segments.values, chains: chains.values, rows, local: hasOnlyLocalShares(instructions) };
}
