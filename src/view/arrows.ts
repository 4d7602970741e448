import type { Line } from './segments.ts';

/** Both ends are positions among the lines that are drawn. */
export interface Jump {
  from: number;
  to: number;
  /** Even if it goes backward, it closes no loop. */
  outsideLoop?: boolean;
}

/** All the jumps to one line from one side of it. Lane 0 is next to the code. */
export interface Arrow {
  sources: number[];
  target: number;
  top: number;
  bottom: number;
  backward: boolean;
  /** It goes back to the top of a loop. */
  loop: boolean;
  lane: number;
}

/** Kept free of other jumps, so that loops always get their arrows. */
const LOOP_LANES = 2;

/** Puts short arrows inside long ones. Those that find no lane are left out. */
export function layOutArrows(jumps: readonly Jump[], lineCount: number, laneCount: number): Arrow[] {
  const byTarget = new Map<number, Arrow>();
  for (const { from, to, outsideLoop } of jumps) {
    const backward = to <= from;
    const key = backward ? ~to : to;
    const arrow = byTarget.get(key) ?? {
      sources: [],
      target: to,
      top: to,
      bottom: to,
      backward,
      loop: false,
      lane: -1,
    };
    arrow.loop ||= backward && !outsideLoop;
    arrow.sources.push(from);
    arrow.top = Math.min(arrow.top, from);
    arrow.bottom = Math.max(arrow.bottom, from);
    byTarget.set(key, arrow);
  }

  const lanes = Array.from({ length: laneCount }, () => new Uint8Array(lineCount));
  const arrows = [...byTarget.values()].sort((a, b) => a.bottom - a.top - (b.bottom - b.top));
  for (const arrow of arrows) {
    const usable = arrow.loop ? lanes : lanes.slice(0, -LOOP_LANES);
    arrow.lane = usable.findIndex((taken) => !taken.subarray(arrow.top, arrow.bottom + 1).includes(1));
    lanes[arrow.lane]?.fill(1, arrow.top, arrow.bottom + 1);
  }
  return arrows.filter(({ lane }) => lane >= 0);
}

const UP = 1;
const DOWN = 2;
const LEFT = 4;
const RIGHT = 8;
/** Indexed by the sides that a cell connects. */
const GLYPHS = ' ││││╯╮┤─╰╭├─┴┬┼';

/** One gutter of box-drawing characters for each line, all of one width. */
export function drawArrows(arrows: readonly Arrow[], lineCount: number): Line[] {
  const width = arrows.reduce((most, { lane }) => Math.max(most, lane + 2), 1);
  const sides = new Uint8Array(lineCount * width);
  const inLoop = new Uint8Array(lineCount * width);
  const targets = new Set(arrows.map(({ target }) => target));
  for (const { sources, target, top, bottom, loop, lane } of arrows) {
    const column = width - 2 - lane;
    const connect = (line: number, at: number, to: number): void => {
      sides[line * width + at]! |= to;
      inLoop[line * width + at]! |= Number(loop);
    };
    for (let line = top; line <= bottom; line++)
      connect(line, column, (line > top ? UP : 0) | (line < bottom ? DOWN : 0));
    for (const line of [target, ...sources]) {
      for (let at = column; at < width; at++) connect(line, at, at === column ? RIGHT : LEFT | RIGHT);
    }
  }
  return Array.from({ length: lineCount }, (_, line) =>
    Array.from({ length: width }, (_, at) => ({
      style: inLoop[line * width + at] ? 'loop' : 'arrow',
      text: at === width - 1 && targets.has(line) ? '▶' : GLYPHS[sides[line * width + at]!]!,
    })),
  );
}
