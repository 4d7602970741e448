import { jumpTargetOf } from '../../analysis/blocks.ts';
import type { Span } from '../../analysis/regions.ts';
import { addressToHex } from '../../model/address.ts';
import type { Instruction, Mark, Scope } from '../../model/instruction.ts';
import type { Syntax } from '../../model/operation.ts';
import type { Func, Profile } from '../../model/profile.ts';
import { layOutArrows } from '../../view/arrows.ts';
import { codeText, symbolOf } from '../perf/code.ts';
import { columns } from './layout.ts';

const LANES = 8;
const COMMENT_COLUMN = 58;
/** In the VM's words. */
const MARKS: Partial<Record<Mark, string>> = {
  'safepoint-poll': '  {poll}',
  'uncommon-trap': '  {runtime_call UncommonTrapBlob}',
  'implicit-null-check': ' implicit exception',
  'virtual-call': '  {virtual_call}',
  'embedded-pointer': '  {oop}',
};

/** The rows of one region, with its margins. */
export function listingLines(
  profile: Profile,
  func: Func,
  { first, last }: Span,
  syntax: Syntax,
  local: boolean,
): string[] {
  const instructions = func.listing!.instructions;
  const addressOf = (row: number): string => {
    const { offset } = instructions[row]!;
    return `0x${offset === null ? '?'.repeat(16) : addressToHex((func.address ?? 0) + offset).padStart(16, '0')}`;
  };
  const rows = instructions.slice(first, last + 1);
  const gutters = guttersOf(rows, first);
  const blank = columns(profile.events.map(() => 0));
  const lines = rows.flatMap((instruction, at) => {
    const jump = jumpTargetOf(instruction);
    const code = `${addressOf(first + at)}:   ${codeText(profile.arch, instruction, syntax, jump === null ? null : addressOf(jump))}`;
    const percents = instruction.shares.map((share) => (local ? share.ofFunction : share.ofTotal));
    const { on, below } = gutters[at]!;
    const [comment, ...more] = commentsOf(instruction);
    return [
      ...(instruction.marks.includes('entry') ? [`${blank}${gutters[at - 1]?.below ?? ''}[Verified Entry Point]`] : []),
      `${columns(percents)}${on}  ${comment ? `${code.padEnd(COMMENT_COLUMN)} ;${comment}` : code}`,
      ...more.map((text) => `${blank}${below}  ${' '.repeat(COMMENT_COLUMN)} ;${text}`),
    ];
  });
  return first === 0 && !rows[0]!.gapBefore
    ? [`${blank}  # {method} ${symbolOf(func).replaceAll(';', '')}`, ...lines]
    : lines;
}

function commentsOf({ bytecode, scopes, marks, target }: Instruction): string[] {
  const scopeText = ({ method, bci, line }: Scope): string =>
    ` - ${method}${bci === null ? '' : `@${bci}`}${line === null ? '' : ` (line ${line})`}`;
  const trap = marks.includes('uncommon-trap');
  return [
    ...(bytecode ? [`*${bytecode}`] : []),
    ...scopes.map(scopeText),
    ...marks.flatMap((mark) => MARKS[mark] ?? []),
    ...(target && !(trap && target === 'UncommonTrapBlob') ? [`  {call ${target}}`] : []),
  ];
}

/** For each row, the arrows on its own line and on the comment lines below it. */
function guttersOf(rows: readonly Instruction[], first: number): { on: string; below: string }[] {
  const jumps = rows.flatMap((row, from) => {
    const to = (jumpTargetOf(row) ?? -1) - first;
    return to >= 0 && to < rows.length ? [{ from, to }] : [];
  });
  const arrows = layOutArrows(jumps, rows.length, LANES);
  const width = arrows.reduce((most, { lane }) => Math.max(most, lane + 1), 0);
  const cells = rows.map(() => ({ on: Array(width).fill(' '), below: Array(width).fill(' ') }));
  for (const { sources, target, top, bottom, backward, lane } of arrows) {
    const column = width - 1 - lane;
    for (let row = top; row <= bottom; row++) cells[row]!.on[column] = '│';
    for (let row = top; row < bottom; row++) cells[row]!.below[column] = '│';
    for (const row of sources) cells[row]!.on[column] = row === top ? '╭' : row === bottom ? '╰' : '├';
    cells[target]!.on[column] = backward ? '↗' : '↘';
  }
  return cells.map(({ on, below }) => ({ on: on.join(''), below: below.join('') }));
}
