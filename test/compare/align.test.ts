import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { alignListings } from '../../src/compare/align/index.ts';
import { seededRandom } from '../support/fuzz.ts';
import { drawnInstructions } from '../support/profiles.ts';

const lines = (text) => (Array.isArray(text) ? text.join('\n') : text.replaceAll(' / ', '\n'));

function listingsOf(base, next, { arch = 'x64', partial = [] } = {}) {
  const listing = (text, side) => ({
    arch,
    instructions: drawnInstructions(lines(text), { arch }),
    partial: partial.includes(side),
  });
  return { base: listing(base, 'base'), new: listing(next, 'new') };
}

/** The rows that are not `same`, as `added cmp`. */
function differences(base, next, options) {
  const listings = listingsOf(base, next, options);
  return alignListings(listings)
    .filter(({ change }) => change !== 'same')
    .map((row) => {
      const { mnemonic } = listings.new.instructions[row.new] ?? listings.base.instructions[row.base];
      return `${row.change} ${mnemonic}`;
    });
}

describe('what is no change', () => {
  test.each([
    ['an address in a register', 'mov rax, 0x7f12345678a0 / ret', 'mov rax, 0x7fabcdef0120 / ret'],
    [
      'an address that became short',
      'mov rcx, 0x7f28340c0010 / mov edi, [rcx]',
      'mov ecx, 0x1a84e220 / mov edi, [rcx]',
    ],
    ['a displacement from rip', 'mov eax, [rip+0x120] / ret', 'mov eax, [rip+0x9340] / ret'],
    ['an absolute address', 'mov eax, [rdi*4+0x1a84e220] / ret', 'mov eax, [rdi*4+0x22647fd0] / ret'],
    ["a distance from V8's root register", 'lea rbx, [r13-0x33dc5ba0] / ret', 'lea rbx, [r13-0xd684ba0] / ret'],
    ['padding', 'top: inc eax / jne top / ret', 'nop / nop / top: inc eax / jne top / ret / int3 / int3'],
    ['a generated name', 'call <Runnable_0.Run()> / ret', 'call <Runnable_7.Run()> / ret'],
  ])('%s', (_, base, next) => expect(differences(base, next)).toEqual([]));

  test('an arm64 address, however many parts it is built from', () => {
    const base = 'movz x0, #0x1230 / movk x0, #0x4567, lsl #16 / movk x0, #0xffff, lsl #32 / ldr x1, [x0] / ret';
    const next = 'movz x0, #0x9870 / movk x0, #0xfffe, lsl #32 / ldr x1, [x0] / ret';
    expect(differences(base, next, { arch: 'arm64' })).toEqual([]);
  });
});

describe('what is a change', () => {
  test.each([
    ['an immediate', 'add eax, 4 / ret', 'add eax, 8 / ret', 'add'],
    ['a large constant', 'imul eax, edi, 0x19660d / ret', 'imul eax, edi, 0x41c64e6d / ret', 'imul'],
    ['a 64-bit constant', 'mov rax, 0x5851f42d4c957f2d / ret', 'mov rax, 0x2545f4914f6cdd1d / ret', 'mov'],
    ['a displacement', 'mov eax, [rdi+0x10] / ret', 'mov eax, [rdi+0x18] / ret', 'mov'],
    ['a large addend', 'mov r13, rdi / lea rax, [r13+0x3c6ef35f]', 'mov r13, rdi / lea rax, [r13+0x61c88647]', 'lea'],
    ['a callee', 'call <A.f()> / ret', 'call <A.g()> / ret', 'call'],
    ['a vector width', 'vpaddd ymm0, ymm0, ymm1 / ret', 'vpaddd xmm0, xmm0, xmm1 / ret', 'vpaddd'],
    ['a condition', 'top: inc eax / jl top / ret', 'top: inc eax / jle top / ret', 'jle'],
  ])('%s', (_, base, next, mnemonic) => expect(differences(base, next)).toEqual([`changed ${mnemonic}`]));

  test('a bounds check is its compare and branch', () => {
    const base = 'top: mov ecx, [rsi] / 90% add eax, [rdi+rcx*4] / add rsi, 4 / dec edx / jne top / ret';
    const next = `${base.replace(' / 90%', ' / cmp ecx, r8d / jae fail / 90%')} / fail: call <Throw>`;
    expect(differences(base, next)).toEqual(['added cmp', 'added jae', 'added call']);
  });
});

test('a consistent renaming is told from the use of another value', () => {
  const base = 'mov eax, [rdi] / mov ecx, [rsi] / sub eax, ecx / mov [rdx], eax';
  const renamed = 'mov r8d, [rdi] / mov r9d, [rsi] / sub r8d, r9d / mov [rdx], r8d';
  expect(differences(base, renamed)).toEqual(['renamed mov', 'renamed mov', 'renamed sub', 'renamed mov']);
  expect(differences(base, base.replace('[rdx], eax', '[rdx], ecx'))).toEqual(['changed mov']);
});

test('a block in another place has moved', () => {
  const [short, long] = ['a: imul eax, edi, 7 / shr eax, 3 / ret', 'b: lea eax, [rdi+1] / xor eax, 5 / neg eax / ret'];
  const head = 'test edi, edi / js a / jmp b';
  expect(differences(`${head} / ${short} / ${long}`, `${head} / ${long} / ${short}`)).toEqual([
    'moved imul',
    'moved shr',
    'moved ret',
  ]);
});

test('a hot loop is compared with the hot loop, not with a cold copy that looks more like it', () => {
  const loop = (name, heat, body) =>
    `${name}: ${heat} ${body} / inc ecx / cmp ecx, edx / jl ${name}`.replace(/(\w+:) (\d+%)/, '$2 $1');
  const base = `${loop('a', '90%', 'add eax, [rdi+rcx*4]')} / ret`;
  const next = `${loop('a', '', 'add eax, [rdi+rcx*4]')} / ${loop('b', '90%', 'vpaddd ymm0, ymm0, [rdi+rcx*4]')} / ret`;
  const rows = alignListings(listingsOf(base, next));
  expect(rows.find(({ base }) => base === 3).new).toBe(7);
});

test('code that a partial listing leaves out is unknown, not removed', () => {
  const whole = 'push rbp / mov eax, [rdi] / add eax, 3 / imul eax, eax, 7 / shl eax, 2 / xor eax, 9 / pop rbp';
  const fragments = '... / mov eax, [rdi] / add eax, 3 / ... / xor eax, 9';
  expect(differences(whole, fragments, { partial: ['new'] })).toEqual(
    ['push', 'imul', 'shl', 'pop'].map((mnemonic) => `unknown ${mnemonic}`),
  );
  expect(differences(whole, whole.replace('add eax, 3 / ', ''), { partial: ['new'] })).toEqual(['removed add']);
});

const REGISTERS = ['rax', 'rcx', 'rdx', 'rbx', 'rsi', 'rdi', 'r8', 'r9', 'r10', 'r11'];

function randomCode(seed, length) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  const register = () => REGISTERS[below(REGISTERS.length)];
  const forms = [
    () => `mov ${register()}, [${register()}+${8 * below(16)}]`,
    () => `mov [${register()}+${8 * below(16)}], ${register()}`,
    () => `${['add', 'and', 'cmp'][below(3)]} ${register()}, ${below(64)}`,
    () => `${['add', 'or', 'mov', 'imul'][below(4)]} ${register()}, ${register()}`,
    () => `lea ${register()}, [${register()}+${below(9)}]`,
    (row) => `${['jne', 'jl', 'jae'][below(3)]} at${Math.max(0, Math.min(length - 1, row + below(24) - 6))}`,
  ];
  const heat = () => (random() < 0.2 ? `${1 + below(9)}% ` : '');
  return Array.from({ length }, (_, row) => `${heat()}at${row}: ${forms[below(forms.length)](row)}`);
}

describe('for any code', () => {
  const code = fc.tuple(fc.nat(), fc.integer({ min: 1, max: 120 })).map(([seed, length]) => randomCode(seed, length));
  const holds = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 150 });

  test('each instruction has one row, and the new side keeps its order', () => {
    holds(code, code, fc.subarray(['base', 'new']), (base, next, partial) => {
      const rows = alignListings(listingsOf(base, next, { partial }));
      expect(rows.flatMap((row) => row.new ?? [])).toEqual([...next.keys()]);
      expect(rows.flatMap((row) => row.base ?? []).sort((a, b) => a - b)).toEqual([...base.keys()]);
    });
  });

  test('it is the same as itself, with padding anywhere', () => {
    holds(code, fc.nat(), (base, at) => {
      expect(differences(base, base.toSpliced(at % base.length, 0, 'nop'))).toEqual([]);
    });
  });

  test('a permutation of the registers only renames', () => {
    holds(code, fc.shuffledSubarray(REGISTERS, { minLength: REGISTERS.length }), (base, names) => {
      const next = base.map((line) => line.replace(/\br\w+/g, (name) => names[REGISTERS.indexOf(name)]));
      expect(differences(base, next).filter((row) => !row.startsWith('renamed'))).toEqual([]);
    });
  });

  test('one new instruction is the only edit', () => {
    holds(code, fc.nat(), (base, at) => {
      const next = base.toSpliced(at % base.length, 0, 'popcnt r15, r14');
      expect(differences(base, next)).toEqual(['added popcnt']);
      expect(differences(next, base)).toEqual(['removed popcnt']);
    });
  });
});

describe('two functions of 10,000 instructions align in under a second', () => {
  // This thread's own time, which a busy machine does not stretch.
  const secondsOnCpu = () => Number.parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8'), 10) / 1e9;
  const base = randomCode(1, 10_000);
  const unrolled = (step) => Array.from({ length: 10_000 }, (_, row) => (row % step ? 'add rax, 1' : 'shl rax, 1'));
  test.each([
    ['a few edits', base, base.map((line, row) => (row % 97 ? line : line.replace(/: .*/, ': bswap r15')))],
    ['nothing in common', base, randomCode(2, 10_000)],
    ['one repetitive block', unrolled(2), unrolled(3)],
  ])('%s', (_, first, second) => {
    const listings = listingsOf(first, second);
    const before = secondsOnCpu();
    const rows = alignListings(listings);
    expect(secondsOnCpu() - before).toBeLessThan(1);
    expect(rows.length).toBeGreaterThanOrEqual(10_000);
  });
});
