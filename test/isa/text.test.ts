import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseOperation } from '../../src/isa/index.ts';
import { decodeOne, decoders, hex, START, textOf } from './code.ts';

// The bytes, our Intel text, our AT&T text, and then other tools' spellings.
test.each([
  ['48bf020000000f000000', 'mov rdi, 0xf00000002', 'mov $0xf00000002, %rdi', 'movabs rdi,0f00000002h'],
  ['83c6f1', 'add esi, -0xf', 'add $-0xf, %esi', 'add esi,0fffffff1h', 'addl $-15, %esi', 'add $0xfffffff1,%esi'],
  [
    '0fb61407',
    'movzx edx, byte [rdi+rax]',
    'movzbl (%rdi,%rax), %edx',
    'movzx edx,BYTE PTR [rdi+rax*1]',
    'movzx edx, byte ptr [rdi + rax]',
  ],
  [
    'c4a17b104cd510',
    'vmovsd xmm1, qword [rbp+r10*8+0x10]',
    'vmovsd 0x10(%rbp,%r10,8), %xmm1',
    'vmovsd xmm1,qword ptr [rbp+r10*8+10h]',
    'vmovsd xmm1, qword ptr [rbp + 8*r10 + 16]',
  ],
  ['7d0e', 'jge 0x10010', 'jge 0x10010', 'jnl 10010h', 'jge 10010 <f+0x10>'],
  ['ff5018', 'call qword [rax+0x18]', 'call *0x18(%rax)', 'callq *24(%rax)'],
  ['f0ff00', 'lock inc dword [rax]', 'lock incl (%rax)', 'lock inc DWORD PTR [rax]'],
  ['f248af', 'repne scasq', 'repne scasq', 'repnz scas %es:(%rdi),%rax', 'repnz scas rax,QWORD PTR es:[rdi]'],
  ['6690', 'nop', 'nop', 'xchg ax,ax', 'data16 cs nopw 0x0(%rax,%rax,1)'],
  ['69c06d4ec641', 'imul eax, eax, 0x41c64e6d', 'imul $0x41c64e6d, %eax, %eax'],
  ['62d1bd1858c0', 'vaddpd zmm0, zmm8, zmm8, {rn-sae}', 'vaddpd {rn-sae}, %zmm8, %zmm8, %zmm0'],
  [
    '62f16d99db10',
    'vpandd xmm2{k1}{z}, xmm2, dword [rax]{1to4}',
    'vpandd (%rax){1to4}, %xmm2, %xmm2{%k1}{z}',
    'vpandd xmm2{k1}{z},xmm2,DWORD BCST [rax]',
  ],
  ['62f1fd385a03', 'vcvtpd2ps xmm0, qword [rbx]{1to4}', 'vcvtpd2ps (%rbx){1to4}, %xmm0'],
  [
    '62727d4a922c38',
    'vgatherdps zmm13{k2}, dword [rax+zmm7]',
    'vgatherdps (%rax,%zmm7), %zmm13{%k2}',
    'vgatherdps zmm13 {k2}, zmmword ptr [rax + zmm7]',
  ],
])('x64 %s is %s', (bytes, intel, att, ...others) => {
  const decoded = decodeOne(decoders.x64, hex(bytes), START);
  expect([textOf('x64', decoded), textOf('x64', decoded, 'att')]).toEqual([intel, att]);
  for (const text of [intel, att, ...others]) expect(parseOperation('x64', text), text).toEqual(decoded);
});

test.each([
  ['a9bf7bfd', 'stp x29, x30, [sp, #-0x10]!', 'stp fp, lr, [sp, #-16]!'],
  ['54000082', 'b.hs 0x10010', 'b.cs 10010 <f+0x10>'],
  ['d2920e0b', 'mov x11, #0x9070', 'movz x11, #36976'],
  ['4cdfa820', 'ld1 {v0.4s, v1.4s}, [x1], #0x20', 'ld1 { v0.4s, v1.4s }, [x1], #32', 'ld1 {v0.4s-v1.4s}, [x1], #32'],
  ['f8735800', 'ldr x0, [x0, w19, uxtw #3]'],
  ['c5e1c000', 'ld1d {z0.d}, p0/z, [x0, z1.d, lsl #3]'],
  ['255788df', 'cmpne p15.h, p2/z, z6.h, #-9'],
])('arm64 %s is %s', (word, ours, ...others) => {
  const decoded = decodeOne(decoders.arm64, hex(word).reverse(), START);
  expect(textOf('arm64', decoded)).toBe(ours);
  for (const text of [ours, ...others]) expect(parseOperation('arm64', text), text).toEqual(decoded);
});

test.each([
  ['x64', 'vmovsd xmm0, qword [rax]', 0],
  ['x64', 'vcvtsi2sd xmm0, xmm0, eax', 0],
  ['x64', 'vpaddd ymm0, ymm0, ymmword [rax]', 32],
  ['x64', 'vpminsd zmm0, zmm0, zmm1', 64],
  ['arm64', 'ldr d0, [x0]', 0],
  ['arm64', 'add v0.8b, v0.8b, v1.8b', 8],
  ['arm64', 'ldp q0, q1, [x0]', 16],
])('on %s, %s works on %i bytes at once', (arch, text, bytes) => {
  expect(parseOperation(arch, text).vectorBytes).toBe(bytes);
});

test.each(['', 'Disassembly of section .text:', 'return total;', 'int i', 'else'])('%j is no instruction', (text) => {
  expect([parseOperation('x64', text), parseOperation('arm64', text)]).toEqual([null, null]);
});

const byte = fc.integer({ min: 0, max: 255 });
const tail = fc.array(byte, { minLength: 11, maxLength: 11 });
const integerOpcodes = [0x01, 0x2b, 0x31, 0x3a, 0x69, 0x80, 0x81, 0x83, 0x85, 0x89, 0x8b, 0x8d, 0xb8, 0xc1, 0xf7];
const vectorOpcodes = [0x10, 0x11, 0x14, 0x2a, 0x51, 0x58, 0x59, 0x5a, 0x5b, 0x6f, 0x76, 0xc2, 0xdb, 0xe6, 0xfe];
const ENCODINGS = {
  'x64 integer': fc
    .tuple(byte, fc.constantFrom(...integerOpcodes), tail)
    .map(([rex, opcode, rest]) => [0x40 | (rex & 15), opcode, ...rest]),
  'x64 AVX-512': fc
    .tuple(byte, byte, byte, fc.constantFrom(...vectorOpcodes), tail)
    .map(([a, b, c, opcode, rest]) => [0x62, (a & 0xf0) | 1, b | 4, c, opcode, ...rest]),
  // Data processing on registers and on vectors, and loads and stores.
  arm64: fc
    .tuple(byte, byte, byte, fc.constantFrom(0x0b, 0x4e, 0x6e, 0x1e, 0x9a, 0x92, 0xd3, 0x38, 0x3c, 0xa9, 0xf8, 0x4c))
    .map((bytes) => [...bytes]),
};

test.each(Object.keys(ENCODINGS))('printed %s instructions read back the same', (name) => {
  const arch = name.split(' ')[0];
  const property = fc.property(ENCODINGS[name], fc.constantFrom('intel', 'att'), (bytes, syntax) => {
    const decoded = decodeOne(decoders[arch], Buffer.from(bytes), START);
    fc.pre(!/^(\(bad\)|\.inst|prfu?m)$/.test(decoded.mnemonic));
    const text = textOf(arch, decoded, syntax);
    expect(parseOperation(arch, text, syntax), text).toEqual(decoded);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
