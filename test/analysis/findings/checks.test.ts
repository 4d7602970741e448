import { expect, test } from 'vitest';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { skidNotes } from '../../../src/view/summary/source.ts';
import { ARM64, dataOf, JVM, NATIVE, profileOf, V8 } from './support.ts';

const THROW = 'fail: call <helper> / int3';
const loop = (body, after = THROW) => `top: nop / ${body} / 90% dec r9d / jne top / ret / ${after}`;

test.each([
  ['the usual form', loop('cmp ecx, [rdi+8] / jae fail / add eax, [rdi+rcx*4+16]'), {}, 1],
  ['the length first', loop('cmp esi, ecx / jbe fail / add eax, [rdi+rcx*4]'), {}, 1],
  ['an index that is widened afterwards', loop('cmp ecx, esi / jae fail / mov edx, ecx / mov al, [rdi+rdx]'), {}, 1],
  ['a failure that falls through', loop('cmp ecx, esi / jb ok / call <abort> / ok: add eax, [rdi+rcx*4]', ''), {}, 1],
  ['a constant index', loop('cmp dword [rdi+8], 2 / jbe fail', 'fail: call <ThrowIndexOutOfRangeException()>'), {}, 1],
  [
    'a deoptimization',
    loop('cmp rcx, r8 / jae fail / add eax, [rdi+rcx*4]', 'fail: call [r13-0x28] / call [r13-0x28]'),
    V8,
    1,
  ],
  ['a failure that the file left out', loop('cmp ecx, esi / jae 0x7000 / add eax, [rdi+rcx*4]', ''), JVM, 1],
  [
    'arm64',
    'top: cmp w1, w2 / b.hs fail / 90% ldr w3, [x0, w1, uxtw #2] / b top / fail: bl <helper> / brk #0',
    ARM64,
    1,
  ],
  ['a filter', loop('cmp ecx, esi / jae on / add eax, [rdi+rcx*4] / on: nop'), {}, 0],
  ['a check that an index is high enough', loop('cmp ecx, esi / jb fail / add eax, [rdi+rcx*4]'), {}, 0],
  ['a check of a value that indexes nothing', loop('cmp r8, 0x7fffffff / ja fail / add eax, [rdi+rcx*4]'), {}, 0],
  [
    'a slow path that returns',
    loop('cmp ecx, esi / jae grow / on: mov [rdi+rcx*4], eax', 'grow: call <Grow> / jmp on'),
    {},
    0,
  ],
  ['a switch', `90% cmp eax, 7 / ja fail / mov ecx, [rdx+rax*4] / add rcx, rsi / jmp rcx / ${THROW}`, {}, 0],
  ['a stack check', loop('cmp rsp, [r13-0x60] / jbe fail / mov rax, [rsp+8]'), V8, 0],
  ['a check before the loop', `2% cmp ecx, esi / jae fail / mov eax, [rdi+rcx*4] / ${loop('inc eax')}`, {}, 0],
])('bounds-check: %s', (_, code, options, count) => {
  expect(dataOf('bounds-check', profileOf(code, options))).toEqual(count ? [{ count }] : []);
});

test('a bounds check counts in the hot clone of a loop, though it has no samples, and not in the cold one', () => {
  const clones = (fast, checked) => `jg slow / fast: add eax, [rdi+rcx*4] / ${fast}% inc ecx / jne fast / ret
    slow: cmp ecx, esi / jae fail / add eax, [rdi+rcx*4] / ${checked}% inc ecx / jne slow / ret / ${THROW}`;
  expect(dataOf('bounds-check', profileOf(clones(90, 0.2)))).toEqual([]);
  const finding = findingsOf(profileOf(clones(0.2, 90))).find(({ kind }) => kind === 'bounds-check');
  expect(finding).toMatchObject({ instructions: [5, 6], percentOfTotal: 0 });
});

const TYPE = 'mov rsi, 0x7f5da4131288';
const INTERFACE_CALL = 'mov r11, 0x7f5da2e70030 / call [r11]';
const guarded = (check, fallback) => loop(`${check} / jne other / 5% inc eax / on: nop`, `other: ${fallback} / jmp on`);

/** The findings about calls: `guarded cold`, `indirect interface`. */
function callsOf(code, options) {
  return findingsOf(profileOf(code, options))
    .filter(({ kind }) => kind.endsWith('-call'))
    .map(({ kind, data }) => `${kind.slice(0, -5)} ${data.fallback ?? data.dispatch}`)
    .sort()
    .join(', ');
}

test.each([
  ['a guard that holds', guarded(`${TYPE} / cmp [rdi], rsi`, INTERFACE_CALL), {}, 'guarded cold'],
  [
    'a guard that fails',
    guarded(`${TYPE} / cmp [rdi], rsi`, `nop / 4% ${INTERFACE_CALL}`),
    {},
    'guarded hot, indirect interface',
  ],
  ['a guarded delegate', guarded(`mov rdx, [rdi+0x18] / ${TYPE} / cmp rdx, rsi`, 'call rdx'), {}, 'guarded cold'],
  ['a comparison with a number', guarded('cmp dword [rdi], 0x12345678', INTERFACE_CALL), {}, ''],
  ['a cast with a helper behind it', guarded(`${TYPE} / cmp [rdi], rsi`, 'call [rip+0x100]'), {}, ''],
  ['a map check that deoptimizes', loop(`${TYPE} / cmp [rdi-1], rsi / jne fail`, 'fail: call [r13-0x28]'), V8, ''],
  ['a vtable', loop('mov rax, [rdi] / call [rax+0x20]'), {}, 'indirect pointer'],
  ['a callback', loop('call rbx'), NATIVE, 'indirect pointer'],
  ['a virtual tail call', '90% mov rax, [rdi] / jmp [rax+0x20]', NATIVE, 'indirect pointer'],
  ['an interface', loop(INTERFACE_CALL), {}, 'indirect interface'],
  ['an unknown function in V8', loop('call <Call_ReceiverIsAny>'), V8, 'indirect pointer'],
  ['a vtable on arm64', '90% ldr x1, [x0] / ldr x1, [x1, #64] / blr x1 / ret', ARM64, 'indirect pointer'],
  ['a cell', loop('call [rip+0x100]'), {}, ''],
  ['a cell on arm64', '90% mov x1, #8 / movk x1, #0xf766, lsl #32 / ldr x1, [x1] / blr x1 / ret', ARM64, ''],
  ['a cell whose address is set before the loop', `mov rbx, 0x7f5da2e70030 / ${loop('call [rbx]')}`, {}, ''],
  ['a known function in V8', loop('mov rcx, [rdi+0x17] / call rcx'), V8, ''],
  ['a helper in the thread', loop('call [r15+0x80]'), JVM, ''],
  ['a jump table', '90% jmp [rax*8+0x1000]', NATIVE, ''],
])('calls: %s', (_, code, options, expected) => expect(callsOf(code, options)).toBe(expected));

const bump = (cell) => `mov rcx, [${cell}+0x40] / lea r11, [rcx+0x28] / cmp [${cell}+0x48], r11 / jbe slow
  mov [${cell}+0x40], r11 / on: mov [rcx], rdi`;
test.each([
  ['a helper', loop('call <RhpNewFast>'), {}, 1],
  ['inlined', loop(bump('r13'), 'slow: call <AllocateInYoungGeneration> / jmp on'), V8, 1],
  ["a cursor in the program's own buffer", loop(bump('rbx'), 'slow: call <flush> / jmp on'), V8, 0],
  ['a cold helper', loop('jne on / call <RhpNewFast> / mov rdi, rax / on: nop'), {}, 0],
  ['a method with a like name', loop('call <Pool.AllocateObject()>'), {}, 0],
  ['free', loop('call <free@plt>'), NATIVE, 0],
])('allocation: %s', (_, code, options, count) => {
  expect(dataOf('allocation', profileOf(code, options))).toEqual(count ? [{ count }] : []);
});

test('skid points at the load before a hot row, and moves no samples', () => {
  const profile = profileOf('2% mov eax, [rdi] / 80% inc eax / 18% ret');
  expect(findingsOf(profile)).toMatchObject([{ kind: 'skid', instructions: [0, 1], percentOfTotal: 82 }]);
  expect(profile.functions[0].listing.instructions[0].shares[0].ofTotal).toBe(2);
  profile.events[0].name = 'cycles:upp';
  expect(findingsOf(profile)).toEqual([]);
});

test('skid finds a division before a join, and says which line gets its samples', () => {
  const profile = profileOf('5% je on ; A.f:3 / idiv ecx ; A.f:3 / 80% on: inc eax ; A.f:2 / 15% ret');
  const { instructions } = findingsOf(profile).find(({ kind }) => kind === 'skid');
  expect(instructions).toEqual([1, 2]);
  expect(skidNotes(profile, findingsOf(profile))).toEqual([expect.stringMatching(/A\.f:2 .* division in A\.f:3/)]);
});

test.each([
  ['after a cheap instruction', 'inc ecx / 80% inc eax / ret'],
  ['where a branch also arrives', 'je on / mov eax, [rdi] / 80% on: inc eax / ret'],
  ['on a division', 'mov eax, [rdi] / 80% idiv ecx / ret'],
  ['after a call', 'call [rip+8] / 80% inc eax / ret'],
])('no skid %s', (_, code) => expect(dataOf('skid', profileOf(code))).toEqual([]));
