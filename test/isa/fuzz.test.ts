import { expect, test } from 'vitest';
import { effectsOf, formatConstant, parseOperation, stepOf } from '../../src/isa/index.ts';
import { fuzz, fuzzTimeout, seededRandom } from '../support/fuzz.ts';
import { decoders, machineCode, START, textOf } from './code.ts';

const TEXT = {
  x64: `vpandd xmm2{k1}{z},xmm2,DWORD BCST [rip+0x47]\nlock cmpxchgq %rcx,-0x10(%rbp,%r10,8)\ncallq *0x18(%rax)
    jnbe 24eeeb9dd79h\nrepnz scas %es:(%rdi),%rax\nfsubrp %st,%st(1)\nshl rax,0x3\nmovzbl (%rdi),%eax\n`,
  arm64: `ld1 {v0.4s-v3.4s}, [x1], #64\ntbnz x20, #63, 260 <f+0x10>\nldr x0, [x0, w19, uxtw #3]\nmovn x1, #5, lsl #16
    fmov d0, #1.5e+00\nstp x29, x30, [sp, #-16]!\nld1w {z0.s}, p0/z, [x0, #1, mul vl]\n`,
};

function use(arch, operation) {
  effectsOf(arch, operation);
  stepOf(arch, operation);
  formatConstant(arch, operation, new Uint8Array(16).fill(63, 3));
  expect(textOf(arch, operation, 'att') && textOf(arch, operation)).toBeTruthy();
}

test.each(['x64', 'arm64'])('whatever damaged %s text is read can be printed', { timeout: fuzzTimeout }, (arch) =>
  fuzz([Buffer.from(TEXT[arch])], (bytes) => {
    for (const line of bytes.toString().split('\n')) {
      const operation = parseOperation(arch, line);
      if (operation) use(arch, operation);
    }
  }),
);

test.each(['x64', 'arm64'])('any bytes decode as %s, and no sample is lost', { timeout: fuzzTimeout }, (arch) => {
  const random = seededRandom(1);
  const samples = Array.from({ length: 100 }, () => Uint8Array.from({ length: 300 }, () => 256 * random()));
  return fuzz(samples, (bytes) => {
    const offsets = Array.from({ length: 1 + (bytes.length >> 4) }, (_, index) => 16 * index);
    const ones = offsets.map(() => 1);
    const hits = { offsets, samples: ones, percents: [ones], nsPerOp: null };
    decoders[arch].references(bytes, START, offsets);
    decoders[arch].stubTarget(bytes.subarray(0, 32), START);
    const rows = decoders[arch].instructions(machineCode(bytes, START, { hits }));
    for (const row of rows) use(arch, row);
    expect(rows.filter((row) => row.samples === 1).map((row) => row.offset)).toEqual(offsets);
  });
});
