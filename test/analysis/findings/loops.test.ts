import { expect, test } from 'vitest';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { ARM64, dataOf, JVM, NATIVE, profileOf, times, V8 } from './support.ts';

const loop = (body, step = 'inc rcx') => `top: nop / ${body} / 90% ${step} / cmp rcx, rsi / jl top / ret`;
const armLoop = (body) => `top: nop / ${body} / 90% subs x9, x9, #1 / b.ne top / ret`;

/** `scalar 4`, `vector 64 ×2`, or nothing. */
function shapeOf(code, options) {
  const words = findingsOf(profileOf(code, options)).flatMap(({ kind, data }) => {
    if (kind === 'unrolled') return `×${data.factor}`;
    return kind.endsWith('-loop') ? `${kind.slice(0, -5)} ${data.bytesPerStep}` : [];
  });
  return words.join(' ');
}

test.each([
  ['an indexed sum', loop('add eax, [rdi+rcx*4]'), 'scalar 4'],
  ['a pointer that counts down', loop('add eax, [rcx]', 'sub rcx, 4'), 'scalar 4'],
  ['scalar doubles in xmm registers', loop('vmovsd xmm1, [rdi+rcx*8] / vaddsd xmm0, xmm0, xmm1'), 'scalar 8'],
  ['a sign mask on scalar doubles', loop('vmovsd xmm1, [rdi+rcx*8] / vandpd xmm1, xmm1, xmm2'), 'scalar 8'],
  [
    'a counter that is copied around',
    loop('mov r9d, ecx / add eax, [rdi+r9*2] / lea r8d, [r9+1]', 'mov ecx, r8d'),
    'scalar 2',
  ],
  ['a counter on the stack', loop('mov ecx, [rsp+8] / add eax, [rdi+rcx*4] / inc ecx', 'mov [rsp+8], ecx'), 'scalar 4'],
  ['a base that is loaded anew', loop('mov rdx, [rdi+0x47] / add rdx, r8 / add eax, [rdx+rcx*4]'), 'scalar 4'],
  ['AVX2', loop('vpaddd ymm0, ymm0, [rdi+rcx*4]', 'add rcx, 8'), 'vector 32'],
  ['two vectors a step', loop('vpaddd ymm0, ymm0, [rcx] / vpaddd ymm1, ymm1, [rcx+32]', 'add rcx, 64'), 'vector 64 ×2'],
  [
    'four elements a step',
    loop(
      times(4, (n) => `add eax, [rdi+rcx*4+${4 * n}]`),
      'add rcx, 4',
    ),
    'scalar 16 ×4',
  ],
  [
    'an unrolled computation',
    loop(
      times(4, () => 'imul eax, eax / xor eax, edx'),
      'add ecx, 4',
    ),
    '×4',
  ],
  ['the two fields of a record', loop('mov edx, [rcx] / imul edx, [rcx+4] / xor eax, edx', 'add rcx, 8'), 'scalar 8'],
  ['neighbours in a stencil', loop('add eax, [rdi+rcx*4] / add eax, [rdi+rcx*4+4]'), 'scalar 4'],
  ['a counter that steps by 4', loop('imul eax, eax / xor eax, edx', 'add ecx, 4'), ''],
  ['a linked list', loop('mov rdi, [rdi+8]'), ''],
  ['one field read again and again', loop('add eax, [rdi+8]'), ''],
  ['a stride in a register', loop('add eax, [rcx]', 'add rcx, r8'), ''],
  ['a loop around a call', loop('mov edi, [rbx+r12*4] / inc r12 / call <g>'), ''],
  ['packed arithmetic on narrow loads', loop('movq xmm1, [rdi+rcx*8] / paddd xmm0, xmm1'), ''],
  ['a cold loop', `90% imul eax, eax / ${loop('add eax, [rdi+rcx*4]').replace('90%', '1%')}`, ''],
])('x64: %s', (_, code, shape) => expect(shapeOf(code)).toBe(shape));

test.each([
  ['a post-indexed load', 'ldrb w1, [x0], #1 / add w2, w2, w1', 'scalar 1'],
  ['a widened index', 'add x3, x0, w4, sxtw #3 / ldr d1, [x3, #16] / fadd d0, d0, d1 / add w4, w4, #1', 'scalar 8'],
  ['NEON', 'ld1 {v1.4s}, [x0], #16 / add v0.4s, v0.4s, v1.4s', 'vector 16'],
  ['SVE, whose width is unknown', 'ld1w {z1.s}, p0/z, [x0] / add x0, x0, #32', ''],
  ['a pair of vectors', 'ldp q1, q2, [x0], #32 / add v0.4s, v0.4s, v1.4s / add v3.4s, v3.4s, v2.4s', 'vector 32 ×2'],
])('arm64: %s', (_, body, shape) => expect(shapeOf(armLoop(body), ARM64)).toBe(shape));

test('a call on a path that is seldom taken does not hide the loop', () => {
  const code = `top: add eax, [rbx+r12*4] / 90% test eax, eax / jne on / 0.1% call <log>
    on: inc r12 / 9% cmp r12, r13 / jl top / ret`;
  expect(shapeOf(code)).toBe('scalar 4');
});

test('filling in new objects is an allocation and no sweep, also where the loop begins in its middle', () => {
  const code = `top: mov [r15+0x108], r10 / 60% mov qword [rax], 1 / test r11d, r11d / jne done
    30% mov rax, [r15+0x108] / lea r10, [rax+0x30] / cmp r10, [r15+0x118] / jb top / done: ret`;
  expect(findingsOf(profileOf(code, JVM)).map(({ kind }) => kind)).toEqual(['allocation']);
});

test.each([
  [loop('add eax, [rdi+rcx*4]'), {}, /SIMD would/],
  [loop('add eax, [rdi+rcx*4]'), V8, /V8 does not vectorize/],
  [loop('mov rdx, [rdi+rcx*8] / add eax, [rdx+8]'), {}, /follows the data/],
  [loop('cmp [rdi+rcx*4], eax / jg on / inc edx / on: nop'), {}, /branch on each element/],
  [loop('add eax, [rcx]', 'add rcx, 4096'), {}, /little of each cache line/],
])('the advice fits the loop %s', (code, options, advice) => {
  expect(findingsOf(profileOf(code, options)).find(({ kind }) => kind === 'scalar-loop').message).toMatch(advice);
});

const SPILLED = 'mov rax, [rbp-8] / imul rax, rdx / mov [rbp-8], rax';
test.each([
  ['a value kept in the frame', `mov rbp, rsp / ${loop(SPILLED)}`, {}, [{ slots: 1, loads: 1, stores: 1 }]],
  ['many reloads', loop(times(4, (n) => `add eax, [rsp+${8 * n}]`)), {}, [{ slots: 4, loads: 4, stores: 0 }]],
  [
    'a pair on arm64',
    armLoop('ldp x0, x1, [sp, #16] / stp x1, x0, [sp, #16]'),
    ARM64,
    [{ slots: 1, loads: 1, stores: 1 }],
  ],
  ['rbp as an ordinary register', loop(SPILLED), JVM, []],
  ['one reload', loop('add eax, [rsp+8]'), {}, []],
  ['saves around a call', loop('mov [rsp], rcx / call <g> / mov rcx, [rsp]'), {}, []],
  ['a fence', loop('lock add dword [rsp-0x40], 0'), JVM, []],
  ['an array on the stack', loop('inc dword [rsp+rcx*4]'), NATIVE, []],
])('spill: %s', (_, code, options, data) => expect(dataOf('spill', profileOf(code, options))).toEqual(data));

test.each([
  ['division', loop('cdq / idiv r8d'), {}, [{ count: 1, type: 'integer' }]],
  ['division', armLoop('fdiv d0, d0, d1'), ARM64, [{ count: 1, type: 'float' }]],
  ['division', `1% idiv r8d / ${loop('imul eax, eax')}`, {}, []],
  ['division', loop('test eax, eax / jne on / idiv r8d / imul eax, eax / on: nop'), {}, []],
  [
    'division',
    'a: test eax, eax / 5% je on / idiv r8d / 90% on: dec ecx / 5% jne a / ret',
    {},
    [{ count: 1, type: 'integer' }],
  ],
  ['division', '90% a: imul eax, eax / je on / idiv r8d / 5% on: dec ecx / 5% jne a / ret', {}, []],
  ['locked', loop('lock cmpxchg [rdi], rdx'), {}, [{ count: 1, type: 'atomic' }]],
  ['locked', loop('lock add dword [rsp-0x40], 0'), JVM, [{ count: 1, type: 'fence' }]],
  ['locked', armLoop('ldaddal w1, w2, [x0]'), ARM64, [{ count: 1, type: 'atomic' }]],
  ['locked', loop('xchg eax, edx'), {}, []],
])('%s in %s', (kind, code, options, data) => expect(dataOf(kind, profileOf(code, options))).toEqual(data));

test("a vector loop's remainder is a scalar loop only where it takes more time", () => {
  const code = (vector, scalar) =>
    `${vector}% a: vpaddd ymm0, ymm0, [rdi] / add rdi, 32 / cmp rdi, rsi / jb a / ` +
    `${scalar}% b: add eax, [rdi] / add rdi, 4 / cmp rdi, rdx / jb b / ret`;
  expect(dataOf('scalar-loop', profileOf(code(80, 20)))).toEqual([]);
  expect(dataOf('scalar-loop', profileOf(code(20, 80)))).toHaveLength(1);
});
