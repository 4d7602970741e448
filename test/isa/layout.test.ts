import { expect } from 'vitest';
import { testWith } from '../support/toolchains.ts';
import { assemble, BINUTILS, decoders, machineCode, START } from './code.ts';

const test = testWith(Object.values(BINUTILS).map((prefix) => `${prefix}as`));

function listing(arch, source, extra = {}) {
  return decoders[arch].instructions(machineCode(assemble(arch, source), START, extra));
}

function mnemonics(arch, source, extra = {}) {
  return listing(arch, source, extra)
    .map(({ mnemonic }) => mnemonic)
    .join(' ');
}

function references(arch, source) {
  return decoders[arch].references(assemble(arch, source), START, []);
}

test('constants after the code are not instructions, even those that read as code', () => {
  const source = 'vmovups ymm0, [rip+1f]; addsd xmm1, [rip+2f]; ret; .p2align 5; 1: .fill 32, 1, 0xc3; 2: .double 1.5';
  expect(mnemonics('x64', source)).toBe('vmovups addsd ret');
  expect(references('x64', source)).toEqual([
    { offset: 0, kind: 'constant', address: START + 32, bytes: 32 },
    { offset: 8, kind: 'constant', address: START + 64, bytes: 8 },
  ]);
  expect(mnemonics('arm64', 'ldr q0, 1f; ret; 1: .fill 4, 4, 0xd65f03c0')).toBe('ldr ret');
});

test('zeros and metadata after the last instruction are left out', () => {
  expect(mnemonics('x64', 'call _start; ret; .long 0, 4, 12, 0, 0x100')).toBe('call ret');
  expect(mnemonics('arm64', 'bl _start; ret; .long 0, 4, 12')).toBe('bl ret');
});

test('the cases of a jump table are code, and the table is not', () => {
  const x64 = `lea rcx, [rip+3f]; mov ecx, [rcx+rdi*4]; lea rax, [rip+_start]; add rcx, rax; jmp rcx
    1: inc eax; ret; 2: dec eax; ret; .p2align 3; 3: .long 1b-_start, 2b-_start, 1b-_start`;
  expect(mnemonics('x64', x64)).toMatch(/^lea mov lea add jmp inc ret dec ret$/);
  const inside = 'lea rcx, [rip+3f]; jmp [rcx+rdi*8]; 3: .quad 1f, 2f; 1: inc eax; ret; 2: dec eax; ret';
  expect(mnemonics('x64', inside)).toBe('lea jmp inc ret dec ret');
});

test('a table behind padding is not code', () => {
  const source = 'lea rcx, [rip+3f]; jae 1f; jmp [rcx+rdi*8]; nop; 3: .long 8, 9; 1: ret';
  expect(mnemonics('x64', source)).toBe('lea jae jmp nop ret');
});

test('a load from the immediate of an earlier instruction hides no code', () => {
  const source = 'je 2f; call _start; 1: movabs r8, 0x10c00000000; 2: mov rax, [rip+1b+2]; ret';
  expect(mnemonics('x64', source)).toBe('je call mov mov ret');
});

test('code behind a patch site is found from the stub that returns to it', () => {
  const source = 'jmp 2f; .fill 5; 1: call _start; inc eax; ret; 2: call _start; jmp 1b';
  expect(mnemonics('x64', source)).toBe('jmp call inc ret call jmp');
});

test("V8's literal pools on arm64 are skipped", () => {
  expect(mnemonics('arm64', 'ldr x0, 1f; b 2f; ldr xzr, .+12; blr xzr; 1: .quad -1; 2: ret')).toBe('ldr b ret');
});

test('a handler that nothing branches to is still listed', () => {
  expect(mnemonics('x64', 'xor eax, eax; ret; push rbp; call _start; pop rbp; ret')).toBe('xor ret push call pop ret');
});

test('samples land on their rows, and jumps know theirs', () => {
  const hits = { offsets: [2, 4], samples: [3, 1], percents: [[30, 10]], nsPerOp: [6, 2] };
  const rows = listing('x64', 'xor eax, eax; 1: dec edi; jne 1b; jmp _start-64', { hits });
  expect(rows.map(({ shares, nsPerOp, targetIndex }) => [shares[0].ofFunction, nsPerOp, targetIndex])).toEqual([
    [0, 0, null],
    [75, 6, null],
    [25, 2, 1],
    [0, 0, null],
  ]);
});

test('x64 calls through cells and constants are fixed, and virtual ones are not', () => {
  const source = `call _start-0x100; call [rip+0x1000]; movabs r10, 0x7f0012345678; call r10
    movabs rax, 0x7f0000001000; call [rax]; mov rax, [rdi]; call [rax+0x20]; ret`;
  expect(references('x64', source).map(({ kind, address }) => [kind, address])).toEqual([
    ['code', START - 0x100],
    ['cell', START + 11 + 0x1000],
    ['code', 0x7f0012345678],
    ['cell', 0x7f0000001000],
  ]);
  const calls = listing('x64', source).filter(({ flow }) => flow === 'call');
  expect(calls.map(({ fixedTarget }) => fixedTarget)).toEqual([false, true, true, true, false]);
});

test('arm64 calls and loads are followed through mov, movk, adrp and ldr', () => {
  const source = `mov x1, #0x5b90; movk x1, #0xe135, lsl #16; movk x1, #0xf766, lsl #32; ldr x1, [x1]; blr x1
    adrp x16, _start+0x3000; ldr x17, [x16, #8]; blr x17; adrp x0, _start+0x2000; ldr q0, [x0, #32]
    ldr x1, [x19]; ldr x1, [x1, #64]; blr x1; ret`;
  expect(references('arm64', source)).toEqual([
    { offset: 16, kind: 'cell', address: 0xf766e1355b90, bytes: 8 },
    { offset: 28, kind: 'cell', address: START + 0x3008, bytes: 8 },
    { offset: 36, kind: 'constant', address: START + 0x2020, bytes: 16 },
  ]);
});

test('a register that another path may have set names no call', () => {
  expect(references('x64', 'test edi, edi; je 1f; movabs rax, 0x7f0000001000; 1: call rax; ret')).toEqual([]);
});

test('stubs lead on, and functions do not', () => {
  const target = (arch, source) => decoders[arch].stubTarget(assemble(arch, `${source}; .fill 32`), START);
  expect(target('x64', 'endbr64; bnd jmp [rip+0x100]')).toEqual({ kind: 'cell', address: START + 11 + 0x100 });
  expect(target('x64', 'mov r10, [rip+0x10]; jmp [rip+0x20]')).toEqual({ kind: 'cell', address: START + 13 + 0x20 });
  expect(target('x64', 'movabs rax, 0x7f0012345678; jmp rax')).toEqual({ kind: 'code', address: 0x7f0012345678 });
  expect(target('arm64', 'ldr x11, .+0x4000; br x11')).toEqual({ kind: 'cell', address: START + 0x4000 });
  expect(target('x64', 'mov rdi, [rdi+8]; jmp _start+0x400')).toBeNull();
  expect(target('arm64', 'ldr x16, [x0]; br x16')).toBeNull();
});
