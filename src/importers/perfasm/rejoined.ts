const VALUES = String.raw`(?:\d{1,3}[.,]\d\d% +){1,64}`;
const ARROWS = '[←-╿][ ←-╿]{0,400}';
const ADDRESS = '0x[0-9a-f?]{1,16}:(?: |$)';

/** What only a line can start with. Comments need no break: they belong to the row before them anyway. */
const STARTS = [
  String.raw`(?<![\d.,])${VALUES}(?:${ARROWS})?(?:${ADDRESS})?|(?<![\d.,])\d{1,3}[.,]\d\d%$`,
  ADDRESS,
  String.raw`\.{4}\[[^\]]{1,40}\]\.*|\.{20,}`,
  String.raw`# (?:[A-Z][A-Za-z ]{1,20}[: ]|\{method\}| {0,20}\[sp|parm\d|this:)`,
  String.raw`(?:Secondary result|Result) "|Column \d+: |Hottest code regions|(?:PrintAssembly|Perf output) processed`,
  String.raw`Event counts are|(?:WARNING|ERROR): |\[(?:Verified |Deopt |Exception |Entry |Stub )[A-Za-z ]{1,20}\]`,
  '<(?:/?(?:print_)?nmethod|make_not_entrant|task_queued|region is|no assembly)|[-=]{8,}|Call tree|model name|stepping',
  String.raw`(?<= )[\w:]{1,200} \[0x[0-9a-f]+, 0x`,
];
const START = new RegExp(STARTS.join('|'), 'g');
const ENDS_ITSELF = /^\.{4}/;

// … 0x00007f01: mov %eax,%ebx 0.13% 0x00007f03: …
const TWO_ROWS = /: (?<=0x[0-9a-f?]{6,16}: ).*: (?<= 0x[0-9a-f?]{6,16}: )/;
// ....[Hottest Regions]...... 44.35% …    ....# JMH 1.11.3
const RULE_AND_MORE = /\.{20}[^.]|[^ .] *\.{4}\[(?:Hot|Dis)/;
const TWO_HEADERS = /^ *# [A-Z].* # [A-Z]/;

/** Whether a line is several whose breaks were lost. */
export function isJoined(line: string): boolean {
  return (
    line.length > 2000 ||
    TWO_ROWS.test(line) ||
    (line.includes('....') && RULE_AND_MORE.test(line)) ||
    TWO_HEADERS.test(line)
  );
}

/** Puts the line breaks back. `events` tells how many columns there are, once the lines so far have said it. */
export function* splitJoined(line: string, events: () => number): Generator<string> {
  let from = 0;
  for (const { 0: start, index } of line.matchAll(START)) {
    // The percentage in a sentence starts nothing.
    if (/(?:progress: |\(>|\()$/.test(line.slice(Math.max(0, index - 10), index))) continue;
    yield line.slice(from, index);
    from = index;
    // A row of a table may have no text, so that the next row's percentages follow at once.
    const signs = Array.from(start.matchAll(/% +/g), (sign) => index + sign.index + sign[0].length);
    for (let count = events(); count > 0 && signs.length > count; signs.splice(0, count)) {
      yield line.slice(from, signs[count - 1]);
      from = signs[count - 1]!;
    }
    if (!ENDS_ITSELF.test(start)) continue;
    yield start;
    from += start.length;
  }
  yield line.slice(from);
}
