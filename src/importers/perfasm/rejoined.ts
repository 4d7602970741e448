const VALUES = String.raw`(?:\d{1,3}[.,]\d\d% +){1,32}`;
const ARROWS = '[←-╿][ ←-╿]{0,400}';
const ADDRESS = '0x[0-9a-f?]{1,16}:(?: |$)';

/** What only a line can start with. Comments need no break: they belong to the row before them anyway. */
const STARTS = [
  String.raw`(?<![\d.,])${VALUES}(?:${ARROWS})?(?:${ADDRESS})?|(?<![\d.,])\d{1,3}[.,]\d\d%$`,
  ADDRESS,
  String.raw`\.{4}\[[^\]]{1,40}\]\.*|\.{20,}`,
  String.raw`# (?:[A-Z][A-Za-z ]{1,20}[: ]|\{method\}|\[sp|parm\d|this:)`,
  String.raw`(?:Secondary result|Result) "|Column \d+: |Hottest code regions|(?:PrintAssembly|Perf output) processed`,
  String.raw`Event counts are|(?:WARNING|ERROR): |\[(?:Verified |Deopt |Exception |Entry |Stub )[A-Za-z ]{1,20}\]`,
  '<(?:/?(?:print_)?nmethod|make_not_entrant|task_queued|region is|no assembly)|[-=]{8,}|model name|stepping',
  String.raw`(?<= )[\w:]{1,200} \[0x[0-9a-f]+, 0x`,
];
const START = new RegExp(STARTS.join('|'), 'g');
const ENDS_ITSELF = /^\.{4}/;

// … 0x00007f01: mov %eax,%ebx 0.13% 0x00007f03: …    ....[Hottest Regions]...... 44.35% …    ....# JMH 1.11.3
const SEVERAL = /0x[0-9a-f?]{6}:(?: .*)? 0x[0-9a-f?]{6,16}: |\.{20}[^.]|[^ .] *\.{4}\[(?:Hot|Dis)|^ *# [A-Z].* # [A-Z]/;

/** Whether a line is several whose breaks were lost. */
export function isJoined(line: string): boolean {
  return line.length > 2000 || SEVERAL.test(line);
}

/** Puts the line breaks back. */
export function* splitJoined(line: string): Generator<string> {
  let from = 0;
  for (const { 0: start, index } of line.matchAll(START)) {
    // The percentage in a sentence starts nothing.
    if (/(?:progress: |\(>|\()$/.test(line.slice(Math.max(0, index - 10), index))) continue;
    yield line.slice(from, index);
    from = index;
    if (!ENDS_ITSELF.test(start)) continue;
    yield start;
    from += start.length;
  }
  yield line.slice(from);
}
