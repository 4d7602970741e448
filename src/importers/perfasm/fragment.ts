import type { Address } from '../../model/address.ts';
import type { Instruction } from '../../model/instruction.ts';
import { type Assembly, aim, blankInstruction, splitComment, unreadOperation } from '../shared/assembly.ts';
import type { TextFile, UnreadLines } from '../shared/reader.ts';
import { type Columns, percentsByEvent } from './columns.ts';
import type { Comments } from './comments.ts';
import type { RegionText, Row } from './region.ts';

/** The instructions of one region. Until fragments are joined, each `offset` holds the instruction's address. */
export interface Fragment {
  heading: string | null;
  total: Columns | null;
  instructions: Instruction[];
  /** Each instruction's percentages by event; null where squeezed spaces hide which events they belong to. */
  percents: (readonly number[] | null)[];
}

export interface FragmentContext {
  file: TextFile;
  assembly: Assembly;
  comments: Comments;
  events: number;
  unread: UnreadLines;
}

const LONGEST_INSTRUCTION = { x64: 15, arm64: 4 };
const NONE: readonly never[] = [];

export function fragmentOf({ heading, total, rows }: RegionText, context: FragmentContext): Fragment {
  const columns = rows.map((row) => row.columns);
  const percents = percentsByEvent(columns, total, context.events);
  const instructions = rows.map((row, index) => {
    const instruction = instructionOf(row, context);
    const previous = rows[index - 1];
    instruction.gapBefore = previous ? !follows(previous.address, row.address, context.assembly) : !row.first;
    return instruction;
  });
  return { heading: heading && context.file.keep(heading), total, instructions, percents };
}

function follows(previous: Address | null, address: Address | null, { arch }: Assembly): boolean {
  return (
    previous === null || address === null || (address > previous && address - previous <= LONGEST_INSTRUCTION[arch])
  );
}

function instructionOf(row: Row, { file, assembly, comments, unread }: FragmentContext): Instruction {
  const [code] = splitComment(row.code);
  const statement = code ? assembly.read(code) : null;
  if (!statement) unread.add(code || 'a sampled row with no instruction', row.number);
  const instruction = blankInstruction(statement?.operation ?? unreadOperation(file.keep(code)), NONE);
  instruction.offset = row.address;
  const remarks = row.comments ? comments.read(row.comments) : null;
  if (remarks) {
    instruction.scopes = remarks.scopes;
    instruction.bytecode = remarks.bytecode;
    if (remarks.marks.length > 0) instruction.marks = remarks.marks;
  }
  const destination = statement?.destination;
  if (destination) aim(instruction, remarks?.destination ?? destination.number);
  if (instruction.flow === 'call' || instruction.flow === 'jump' || instruction.flow === 'branch') {
    const named = destination?.offset === 0 && !/^-\d+$/.test(destination.symbol ?? '') ? destination.symbol : null;
    instruction.target = named ? file.keep(named) : (remarks?.callee ?? null);
  }
  return instruction;
}
