import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { controlFlowOf, loopAt } from '../../src/analysis/control-flow.ts';
import { loopsOf } from '../../src/analysis/loops.ts';
import { drawnInstructions } from '../support/profiles.ts';

/** For each row, how many loops hold it. */
function depthsOf(code: string) {
  const instructions = drawnInstructions(code.replaceAll(' / ', '\n'));
  return instructions.map((_, row) => loopAt(controlFlowOf(instructions), row)?.depth ?? 0).join('');
}

describe('loops of a listing', () => {
  test.each([
    ['a simple loop', 'nop / a: inc eax / jne a / ret', '0110'],
    ['nested loops', 'a: inc eax / b: inc ecx / jne b / jne a / ret', '12210'],
    ['a loop entered in its middle', 'jmp b / a: inc eax / b: cmp eax, ecx / jl a / ret', '01110'],
    ['a jump back to a shared exit', 'je b / a: pop rbp / ret / b: xor eax, eax / jmp a', '00000'],
    ['a rare path moved out of line', 'a: je c / b: inc eax / jne a / ret / c: dec eax / jmp b', '111011'],
    ['an exit in the middle', 'a: jne b / ret / b: inc eax / jmp a', '1011'],
    ['a cycle with two entries', 'je b / a: inc eax / b: dec ecx / jne a / ret', '01110'],
    ['a loop around a jump table', 'a: jmp [rax*8+0x100] / inc eax / jmp a / dec eax / jmp a / ret', '111110'],
    ['a fragment that does not fall into the next', 'a: inc eax / ... / dec eax / jmp a', '000'],
    [
      'a call that throws, before a slow path',
      'jbe c / a: nop / b: jne b / je t / ret / t: call rax / c: call rcx / jmp a',
      '00100000',
    ],
    ['a call before the end of a loop', 'a: jne b / ret / b: je c / call rax / c: call rcx / jmp a', '101111'],
    ['dead padding', 'a: inc eax / jmp b / nop / b: jne a / ret', '11010'],
  ])('%s', (_, code, depths) => expect(depthsOf(code)).toBe(depths));

  test('takes 20,000 nested loops without recursion', () => {
    const count = 20_000;
    const heads = Array.from({ length: count }, (_, at) => `l${at}: inc eax`);
    const ends = Array.from({ length: count }, (_, at) => `jne l${count - 1 - at}`);
    const flow = controlFlowOf(drawnInstructions([...heads, ...ends].join('\n')));
    expect(loopAt(flow, count).depth).toBe(count);
  });
});

/** Graphs in which block 0 reaches every block. */
const graphs = fc.integer({ min: 1, max: 10 }).chain((size) => {
  const node = fc.nat(size - 1);
  const tree = fc.array(fc.nat(), { minLength: size - 1, maxLength: size - 1 });
  return fc.tuple(tree, fc.array(fc.tuple(node, node), { maxLength: size })).map(([parents, extra]) => {
    const blocks = Array.from({ length: size }, (_, at) => ({ first: at, last: at, successors: [], predecessors: [] }));
    for (const [from, to] of [...extra, ...parents.map((parent, at) => [parent % (at + 1), at + 1])]) {
      if (blocks[from].successors.includes(to)) continue;
      blocks[from].successors.push(to);
      blocks[to].predecessors.push(from);
    }
    return blocks;
  });
});

function reached(starts, next) {
  const seen = new Set(starts);
  for (const block of seen) for (const other of next(block)) seen.add(other);
  return seen;
}

const membersOf = (loop) => [...loop.ownBlocks, ...loop.children.flatMap(membersOf)].sort((a, b) => a - b);
const onCycle = (block, next) => reached(next(block), next).has(block);

/** The textbook's natural loops by header, or null where the graph is irreducible. */
function naturalLoops(blocks) {
  const dominates = (a, b) => a === b || !reached([0], (at) => (at === a ? [] : blocks[at].successors)).has(b);
  const forward = (from) => blocks[from].successors.filter((to) => !dominates(to, from));
  if (blocks.some((_, block) => onCycle(block, forward))) return null;
  const loops = {};
  blocks.forEach(({ predecessors }, header) => {
    const latches = predecessors.filter((from) => dominates(header, from));
    const body = reached([header, ...latches], (at) => (at === header ? [] : blocks[at].predecessors));
    if (latches.length > 0) loops[header] = [...body].sort((a, b) => a - b);
  });
  return loops;
}

describe('loops of any graph', () => {
  const options = { seed: 1, numRuns: 1500 };

  test('are the natural loops where it is reducible', () => {
    fc.assert(
      fc.property(graphs, (blocks) => {
        const expected = naturalLoops(blocks);
        fc.pre(expected !== null);
        const found = loopsOf(blocks).loops.map((loop) => [loop.header, membersOf(loop)]);
        expect(Object.fromEntries(found)).toEqual(expected);
      }),
      options,
    );
  });

  test('hold exactly the blocks that lie on a cycle, and each is strongly connected', () => {
    fc.assert(
      fc.property(graphs, (blocks) => {
        const { loops, loopOf } = loopsOf(blocks);
        expect(loopOf.map(Boolean)).toEqual(blocks.map((_, block) => onCycle(block, (at) => blocks[at].successors)));
        for (const loop of loops) {
          const members = membersOf(loop);
          const inside = (at) => blocks[at].successors.filter((to) => members.includes(to));
          for (const member of members) expect(reached(inside(member), inside).size).toBe(members.length);
          expect([loop.first, loop.last]).toEqual([members[0], members.at(-1)]);
          expect(loop.depth).toBe((loop.parent?.depth ?? 0) + 1);
        }
      }),
      options,
    );
  });
});
