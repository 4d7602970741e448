/** GitHub refuses a comment of more characters. */
export const COMMENT_LIMIT = 65_536;
/** Left free for the notice, and for a line or two that whoever posts the comment adds. */
const RESERVE = 1000;

/** A whole piece of Markdown, which is either kept or left out. */
export interface Part {
  text: string;
  /** Lower ranks get room first; within a rank, earlier parts do. */
  rank: number;
  /** A part of lower rank without which this one makes no sense. */
  needs?: Part;
}

/** The parts that fit a comment, in their own order, and a notice when some do not. */
export function fitComment(parts: readonly Part[]): string {
  const filled = parts.filter(({ text }) => text);
  const kept = new Set<Part>();
  let room = COMMENT_LIMIT - RESERVE;
  for (const part of filled.toSorted((a, b) => a.rank - b.rank)) {
    if (part.text.length + 2 > room || (part.needs && !kept.has(part.needs))) continue;
    room -= part.text.length + 2;
    kept.add(part);
  }
  const texts = filled.filter((part) => kept.has(part)).map(({ text }) => text);
  if (kept.size < filled.length) {
    texts.push(
      `_${filled.length - kept.size} of ${filled.length} sections did not fit a comment. \`--format html\` has them all._`,
    );
  }
  return `${texts.join('\n\n')}\n`;
}
