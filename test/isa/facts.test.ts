import { expect, test } from 'vitest';
import { effectsOf, formatConstant, isAtomic, parseOperation, stepOf } from '../../src/isa/index.ts';

test.each([
  ['x64', 'add eax, dword [rdi+rcx*4]', 'rax rdi rcx', 'rax', 'load'],
  ['x64', 'inc dword [rdi]', 'rdi', '', 'load store'],
  ['x64', 'lea rax, [rdi+8]', 'rdi', 'rax', ''],
  ['x64', 'xor eax, eax', '', 'rax', ''],
  ['x64', 'cmp byte [rsi], dl', 'rsi rdx', '', 'load'],
  ['x64', 'idiv ecx', 'rax rdx rcx', 'rax rdx', ''],
  ['x64', 'popcnt eax, ecx', 'rcx', 'rax', ''],
  ['x64', 'vfmadd231pd ymm0, ymm1, ymm2', 'zmm0 zmm1 zmm2', 'zmm0', ''],
  ['x64', 'vmovups ymmword [rax], ymm1', 'rax zmm1', '', 'store'],
  ['arm64', 'ldp x1, x2, [x0], #16', 'x0', 'x1 x2 x0', 'load'],
  ['arm64', 'stlxr w3, x1, [x0]', 'x1 x0', 'x3', 'store'],
  ['arm64', 'ldaddal w1, w2, [x0]', 'x1 x0', 'x2', 'load store'],
  ['arm64', 'movk x1, #1, lsl #16', 'x1', 'x1', ''],
])('on %s, %s reads %j and writes %j', (arch, text, ...expected) => {
  const { reads, writes, load, store } = effectsOf(arch, parseOperation(arch, text));
  const memory = [load && 'load', store && 'store'].filter(Boolean);
  expect([reads, writes, memory].map((list) => list.join(' '))).toEqual(expected);
});

test.each([
  ['x64', 'inc r8d', { family: 'r8', amount: 1 }],
  ['x64', 'sub rax, -0x80', { family: 'rax', amount: 128 }],
  ['x64', 'lea rax, [rdx+8]', null],
  ['arm64', 'ldr q0, [x1], #16', { family: 'x1', amount: 16 }],
  ['arm64', 'subs w2, w2, #1', { family: 'x2', amount: -1 }],
])('on %s, %s steps by %j', (arch, text, step) => {
  expect(stepOf(arch, parseOperation(arch, text))).toEqual(step);
});

test('an exchange is atomic only with memory', () => {
  const atomic = (text) => isAtomic('x64', parseOperation('x64', text));
  expect(['xchg eax, [rdi]', 'xchg eax, ecx', 'lock xadd [rdi], eax'].map(atomic)).toEqual([true, false, true]);
});

test.each([
  ['x64', 'vmulsd xmm0, xmm0, [rip+8]', Float64Array.of(1.5), '1.5'],
  ['x64', 'vaddps xmm0, xmm0, [rip+8]', Float32Array.of(0.1, 2, 3, 4), '[0.1, 2.0, 3.0, 4.0]'],
  ['x64', 'vmovups ymm0, [rip+8]', new Float64Array(4).fill(0.25), '0.25 ×4'],
  ['x64', 'vbroadcastss ymm1, [rip+8]', new Uint8Array(4).fill(15), '0x0f ×4'],
  ['x64', 'vbroadcastss ymm1, [rip+8]', Int32Array.of(7), '7'],
  ['x64', 'vandpd xmm0, xmm0, [rip+8]', new BigInt64Array(2).fill(2n ** 63n - 1n), '0x7fffffffffffffff ×2'],
  ['x64', 'vpaddd xmm0, xmm0, [rip+8]', Int32Array.of(0, 1, 0, 1), '[0, 1] ×2'],
  ['x64', 'vmovdqa xmm0, [rip+8]', Int32Array.of(0, 1, 2, 3), '[0, 1, 2, 3]'],
  ['arm64', 'ldr d0, 0x100', Float64Array.of(Math.PI), '3.141592653589793'],
])('on %s, %s shows its constant', (arch, text, values, shown) => {
  expect(formatConstant(arch, parseOperation(arch, text), new Uint8Array(values.buffer))).toBe(shown);
});
