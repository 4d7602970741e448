const MAX_LINE_LENGTH = 200;

/** One line, counting from 1, trimmed and cut to a length that a report can show. */
export function shownLine(lines: readonly string[] | null | undefined, line: number): string | null {
  return lines?.[line - 1]?.trim().slice(0, MAX_LINE_LENGTH) ?? null;
}
