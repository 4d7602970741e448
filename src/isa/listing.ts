import type { Instruction, MachineCode, Share } from '../model/instruction.ts';
import type { Arch } from '../model/operation.ts';
import { opaqueOperation, type Reader } from './architecture.ts';
import { layOut } from './layout.ts';
import { linkInstructions } from './link.ts';

const NONE: readonly never[] = [];

/** Every instruction of the code, with its samples. A sample where no instruction could be read gets a row too. */
export function decodeListing(arch: Arch, reader: Reader, code: MachineCode): Instruction[] {
  const { hits } = code;
  const layout = layOut(reader, code.bytes, code.address, [...code.entries, ...hits.offsets]);
  const unread = hits.offsets.filter((offset) => !layout.steps[offset]);
  const offsets = unread.length > 0 ? [...layout.offsets, ...unread].sort((a, b) => a - b) : layout.offsets;

  const hitIndices = new Map(hits.offsets.map((offset, index) => [offset, index]));
  const totals = hits.percents.map((column) => column.reduce((sum, percent) => sum + percent, 0));
  const noShares = totals.map((): Share => ({ ofFunction: 0, ofTotal: 0 }));
  const sharesOf = (hit: number): Share[] =>
    hits.percents.map((column, event) => ({
      ofFunction: totals[event] ? (100 * column[hit]!) / totals[event] : 0,
      ofTotal: column[hit]!,
    }));

  let scopeIndex = 0;
  let previous: Instruction | undefined;
  const rows = offsets.map((offset) => {
    const step = layout.steps[offset];
    const { mnemonic, prefixes, operands, flow, vectorBytes } = step
      ? reader.operation(offset)
      : opaqueOperation('(unknown)', '', 'trap');
    const hit = hitIndices.get(offset);
    while (scopeIndex < code.scopes.length && code.scopes[scopeIndex]!.end <= offset) scopeIndex++;
    const range = code.scopes[scopeIndex];
    const scope = range && range.start <= offset ? range : null;
    const skipped = previous !== undefined && previous.offset! + (previous.length ?? 0) < offset;
    previous = {
      mnemonic,
      prefixes,
      operands,
      flow,
      vectorBytes,
      offset,
      length: step?.length ?? null,
      // Data after a jump or return breaks no flow, so it needs no mark.
      gapBefore: skipped && previous?.flow !== 'jump' && previous?.flow !== 'return',
      targetIndex: null,
      target: code.targets.get(offset) ?? null,
      fixedTarget: false,
      constant: code.constants.get(offset) ?? null,
      scopes: scope?.scopes ?? NONE,
      bytecode: scope?.bytecode ?? null,
      marks: code.marks.get(offset) ?? NONE,
      shares: hit === undefined ? noShares : sharesOf(hit),
      samples: hit === undefined ? 0 : hits.samples[hit]!,
      nsPerOp: hits.nsPerOp && (hit === undefined ? 0 : hits.nsPerOp[hit]!),
    };
    return previous;
  });
  linkInstructions(
    arch,
    rows,
    offsets.map((offset) => code.address + offset),
  );
  return rows;
}
