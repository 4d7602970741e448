import { describe, expect, test } from 'vitest';
import { drawnProfile } from '../support/profiles.ts';
import { CHECKED_LOOP, PLAIN_LOOP, pairOf, sumProfile } from './pairs.ts';

const kinds = (base, next) => pairOf(base, next).findings.map(({ kind }) => kind);

describe('a bounds check', () => {
  const [plain, checked] = [sumProfile(PLAIN_LOOP, { nsPerOp: 10 }), sumProfile(CHECKED_LOOP, { nsPerOp: 16 })];

  test('that appeared is found at its rows, with what its loop lost', () => {
    const { findings, functions } = pairOf(plain, checked);
    expect(findings).toMatchObject([{ kind: 'bounds-check-added', data: { deltaNsPerOp: expect.closeTo(6) } }]);
    const { rows, new: func } = functions[findings[0].function];
    expect(findings[0].instructions.map((row) => func.listing.instructions[rows[row].new].mnemonic)).toEqual([
      'cmp',
      'jae',
    ]);
  });

  test('that left is found too', () => expect(kinds(checked, plain)).toEqual(['bounds-check-removed']));

  test('is no cause where both sides have it', () => {
    const wider = CHECKED_LOOP.replace('cmp ecx, dword [rdi+8]', 'cmp ecx, r9d');
    expect(kinds(checked, sumProfile(wider, { nsPerOp: 30 }))).toEqual([]);
  });
});

describe('vectors', () => {
  const loop = (body, step) => sumProfile(`50% top: ${body}\n50% add rax, ${step}\ncmp rax, rdx\njl top\nret`);
  const wide = loop('vpaddd ymm0, ymm0, ymmword [rdi+rax]', 32);
  const narrow = loop('vpaddd xmm0, xmm0, xmmword [rdi+rax]', 16);

  test.each([
    ['narrower', wide, narrow, 32, 16],
    ['wider', narrow, wide, 16, 32],
    ['narrower', wide, loop('vaddsd xmm0, xmm0, qword [rdi+rax]', 8), 32, 0],
  ])('became %s', (way, base, next, baseBytes, newBytes) => {
    expect(pairOf(base, next).findings).toMatchObject([{ kind: `vectors-${way}`, data: { baseBytes, newBytes } }]);
  });

  test('of the same width are no cause', () => {
    expect(kinds(wide, loop('vpsubd ymm0, ymm0, ymmword [rdi+rax]', 32))).toEqual([]);
  });
});

describe('a call', () => {
  const body = (work) => `top: dec edx\n${work}\n10% jne top\nret`;
  const calling = drawnProfile([
    { name: 'A.run()', code: body('30% call <A.step()>') },
    { name: 'A.step()', code: '60% imul eax, eax, 7\nret' },
  ]);
  const alone = (work) => drawnProfile([{ name: 'A.run()', code: body(work) }]);

  test.each([
    ['by its inline chain', '90% imul eax, eax, 7 ; A.step:3 A.run:9'],
    ['where the runtime gives no chains', '90% imul eax, eax, 7'],
  ])('is seen to be no longer inlined, %s', (_, work) => {
    const pair = pairOf(alone(work), calling);
    expect(pair.findings).toMatchObject([
      { kind: 'call-not-inlined', data: { callee: 'A.step()', caller: 'A.run()' } },
    ]);
    expect(pair.functions.find(({ name }) => name === 'A.step()').presence).toBe('outlined');
    expect(kinds(calling, alone(work))).toEqual(['call-inlined']);
  });

  test('that is simply gone is not said to be inlined', () => {
    expect(kinds(calling, alone('90% inc eax ; A.run:9'))).toEqual([]);
  });
});

test('another tier is a cause where it took the time, and not in warm-up', () => {
  const baseline = { tier: 'tier 0', optimized: false };
  const [{ kind, message }] = pairOf(sumProfile(PLAIN_LOOP), sumProfile(PLAIN_LOOP, {}, baseline)).findings;
  expect(kind).toBe('tier-changed');
  expect(message).toContain("new side's code is not optimised");
  const warmedUp = drawnProfile([
    { name: 'A.Sum()', code: PLAIN_LOOP },
    { name: 'A.Sum()', percent: 3, ...baseline },
  ]);
  expect(kinds(sumProfile(PLAIN_LOOP), warmedUp)).toEqual([]);
  const inNode = { ...sumProfile(PLAIN_LOOP, {}, { tier: 'TurboFan' }), runtime: 'Node 22' };
  expect(kinds({ ...sumProfile(PLAIN_LOOP), runtime: '.NET 10' }, inNode)).toEqual([]);
});

describe('the same loop across a 64-byte line', () => {
  const at = (address, nsPerOp, code = PLAIN_LOOP) => sumProfile(code, { nsPerOp }, { address });

  test('is the cause where the time followed it', () => {
    expect(pairOf(at(0x1000, 10), at(0x1030, 14)).findings).toMatchObject([
      { kind: 'line-crossing', data: { baseLines: 1, newLines: 2 } },
    ]);
  });

  test.each([
    ['the time stayed', at(0x1030, 10.1)],
    ['it got faster', at(0x1030, 7)],
    ['it ends just at the line', at(0x1028, 14)],
    ['its code changed too', at(0x1030, 14, PLAIN_LOOP.replace('add eax', 'imul eax'))],
  ])('is not where %s', (_, next) => expect(kinds(at(0x1000, 10), next)).toEqual([]));
});
