import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { drawnInstructions, drawnProfile } from '../../support/profiles.ts';
import { dataOf, JVM, profileOf, times } from './support.ts';

const SUM = 'top: add eax, [rdi+rcx*4]\n40% inc rcx\njne top\nret';
const user = (percent, own = {}) => ({ name: 'f', percent, ...own });
const vm = (name, percent, source = 'libjvm.so') => ({
  name,
  percent,
  source,
  role: 'runtime',
  tier: null,
  optimized: null,
});

function withSources(functions, fields = {}) {
  const profile = drawnProfile(functions, fields);
  profile.sources = profile.functions.map(({ source, role, percents }) => ({
    name: source,
    role,
    percent: percents[0],
  }));
  return profile;
}

test.each([
  ['collector code', [user(50), vm('G1ParScanThreadState::trim_queue', 50)], 'gc'],
  ['compiler code', [user(70), vm('PhaseChaitin::Split', 30)], 'compiler'],
  ['inline caches', [user(30), vm('LoadIC_Megamorphic', 70, 'builtins')], 'lookup'],
  ['stack traces', [user(30), vm('java_lang_Throwable::fill_in_stack_trace', 70)], 'exceptions'],
  ['code with no symbols', [user(50), vm('0x750568ac', 50)], 'unknown'],
  ['a small share', [user(90), vm('G1ParScanThreadState::trim_queue', 10)], null],
  ['an intrinsic', [user(10), vm('jlong_disjoint_arraycopy', 90, 'stubs')], null],
  ['allocation, which has its own finding', [user(50), vm('RhpNewFast', 50)], null],
])('runtime-heavy: %s', (_, functions, cause) => {
  expect(dataOf('runtime-heavy', withSources(functions))).toEqual(cause ? [{ cause }] : []);
});

test("runtime-heavy knows a stripped collector by its threads' role", () => {
  const threads = [{ name: 'GC Thread#*', role: 'gc', count: 2, percent: 45, measured: null }];
  expect(dataOf('runtime-heavy', withSources([user(50), vm('0x1', 50)], { threads }))).toEqual([{ cause: 'gc' }]);
});

test("stock .NET's allocation helper is known by its code, and its caller is named", () => {
  const helper = (code) => ({ ...vm('libcoreclr.so+0x5fc880', 30), code: code.replaceAll(' / ', '\n') });
  const caller = { name: 'Make', code: '0.5% call <libcoreclr.so+0x5fc880>\nret' };
  const bump = `mov rsi, [rax+8] / 30% mov rdi, [rax] / sub rdi, rsi / cmp rdx, rdi / ja 0x9000 / add rdx, rsi
    mov [rsi], rbx / mov [rax+8], rdx / ret`;
  expect(dataOf('allocation', drawnProfile([helper(bump), caller]))).toEqual([{ helpers: 1, caller: 'Make' }]);
  const counter = '30% mov ecx, [rsi] / cmp ecx, 0x1f / ja 0x9000 / lea eax, [rcx+1] / mov [rsi], eax / ret';
  expect(dataOf('allocation', drawnProfile([helper(counter), caller]))).toEqual([]);
});

test("malloc counts for a native program, but not where it serves a VM's own needs", () => {
  const functions = [user(80), { ...vm('malloc', 20), role: 'library' }];
  expect(dataOf('allocation', drawnProfile(functions))).toEqual([{ helpers: 1 }]);
  expect(dataOf('allocation', drawnProfile(functions, { runtime: 'Node 20' }))).toEqual([]);
});

test("dispatch stubs are an indirect call's cost, unless only the harness calls them", () => {
  const functions = [user(70), vm('Call_ReceiverIsAny', 30, 'builtins')];
  expect(dataOf('indirect-call', drawnProfile(functions))).toEqual([{ dispatch: 'stub' }]);
  expect(dataOf('indirect-call', drawnProfile(functions, { nsPerOp: 3 }))).toEqual([]);
});

test('unoptimized code gets one finding, and none about its instructions', () => {
  const baseline = { tier: 'tier 0', optimized: false };
  expect(findingsOf(profileOf(SUM, baseline))).toMatchObject([{ kind: 'unoptimized-code', data: { tier: 'tier 0' } }]);
  expect(findingsOf(drawnProfile([user(95), user(5, { ...baseline, name: 'g' })]))).toEqual([]);
});

const version = (percent, symbol, tier, own = {}) => user(percent, { symbol, tier, ...own });
const turbofan = (percent, line = 1) => version(percent, `JS:*f a.js:${line}:1`, 'TurboFan');
test.each([
  ['two tiers in a benchmark', [turbofan(60), version(40, 'JS:+f a.js:1:1', 'Maglev')], 5, 2],
  ['.NET tiers', [version(60, 'f[OptimizedTier1]', 'tier 1'), version(40, 'f[PreJIT]', 'ReadyToRun')], 5, 2],
  ['a cycle of deoptimizations', [turbofan(40), turbofan(30), turbofan(30)], null, 3],
  ['a last few samples in the old code', [turbofan(98), turbofan(2)], 5, 0],
  ['closures with one name', [turbofan(60), turbofan(40, 2)], 5, 0],
  ['two processes', [turbofan(60), { ...turbofan(40), pid: 2 }], 5, 0],
  ['warming up outside a benchmark', [turbofan(50), turbofan(30), version(20, 'JS:+f a.js:1:1', 'Maglev')], null, 0],
])('recompiled: %s', (_, functions, nsPerOp, versions) => {
  expect(dataOf('recompiled', drawnProfile(functions, { nsPerOp }))).toMatchObject(versions ? [{ versions }] : []);
});

test('harness code raises only harness-overhead, and only when it costs as much as the benchmark', () => {
  const harness = (percent) => ({ name: 'Workload', role: 'harness', code: SUM.replace('40%', `${percent}%`) });
  const kinds = (percent) => findingsOf(drawnProfile([harness(percent), user(100 - percent)])).map(({ kind }) => kind);
  expect([kinds(60), kinds(30)]).toEqual([['harness-overhead'], []]);
});

test('the overhead that a harness subtracts counts, but not a long untimed set-up', () => {
  const timed = (nsPerOp, rawNsPerOp) => {
    const profile = drawnProfile([user(100)], { nsPerOp });
    profile.benchmark.timing.rawNsPerOp = rawNsPerOp;
    return dataOf('harness-overhead', profile).length;
  };
  expect([timed(0.2, 2), timed(20, 22), timed(1000, 9000)]).toEqual([1, 0, 0]);
});

test.each([
  ['nop', 'optimized away'],
  ['mov r8d, [r9+0x10] / imul r8d, [r9+0xc]', 'harness loop'],
  ['mov eax, [r9+0x10] / cdq / idiv dword [r9+0xc]', null],
  ['call <Bench.run>', null],
  [times(8, () => 'imul r8d, r8d'), null],
])("JMH's loop around %s", (work, cause) => {
  const code = `top: movzx r11d, byte [r14+0x94] / ${work} / add rbp, 1 / mov r10, [r15+0x348] / test [r10], eax
    95% test r11d, r11d / je top / ret`;
  const profile = profileOf(code, { ...JVM, symbol: 'B_run_jmhTest::run_avgt_jmhStub' });
  expect(dataOf('harness-overhead', profile)).toEqual(cause ? [{ cause }] : []);
});

test('a few samples say nothing', () => {
  expect(findingsOf(profileOf(SUM, { samples: 10 }))).toEqual([]);
  expect(findingsOf(profileOf(SUM, { samples: 100 }))).not.toEqual([]);
});

test('findings are ranked by time; where only local shares are known, functions keep their order', () => {
  const profile = drawnProfile([
    { name: 'a', code: `${SUM.replace('40%', '10%')}\n50% imul eax, eax` },
    { name: 'b', code: SUM },
  ]);
  const order = () => findingsOf(profile).flatMap((finding) => (finding.kind === 'skid' ? [] : finding.function));
  expect(order()).toEqual([1, 0]);
  for (const func of profile.functions) {
    func.percents = [null];
    func.listing = {
      instructions: func.listing.instructions.map((row) => ({ ...row, shares: [{ ...row.shares[0], ofTotal: null }] })),
    };
  }
  expect(order()).toEqual([0, 1]);
});

const ROWS =
  `add eax, [rdi+rcx*4] / inc rcx / cmp ecx, esi / cmp [rdi], rsi / mov rsi, 0x7f5da4131288 / mov rax, [r15+8]
  mov [r15+8], rax / mov [rsp+8], eax / mov eax, [rsp+8] / vmovups ymm0, [rcx] / idiv ecx / lock inc dword [rdi] / int3
  call rax / call <RhpNewFast> / jmp rax / ret / jae L / jb L / jne L / je L / jmp L / ...`.split(/ \/ |\n +/);

test('on any code, a finding names real rows and has their share', () => {
  const row = fc.tuple(fc.constantFrom(...ROWS), fc.nat(), fc.nat(20));
  const property = fc.property(fc.array(row, { minLength: 1, maxLength: 40, size: 'max' }), (rows) => {
    const lines = rows.map(([text, target, heat], at) => {
      const line = `${heat < 4 ? heat : 0}% l${at}: ${text.replace('L', `l${target % rows.length}`)}`;
      return text === '...' ? `...\nl${at}: nop` : line;
    });
    const profile = profileOf(`1% nop\n${lines.join('\n')}`, JVM);
    const { instructions } = profile.functions[0].listing;
    for (const finding of findingsOf(profile)) {
      const percent = finding.instructions.reduce((sum, at) => sum + instructions[at].shares[0].ofTotal, 0);
      expect(finding.percentOfTotal).toBeCloseTo(percent);
      expect(finding.message).not.toMatch(/undefined|null|NaN/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a loop of 50,000 instructions takes linear time', () => {
  const body = times(12_500, () => '0.008% cmp ecx, esi / jae fail / add eax, [rdi+rcx*4] / inc ecx');
  const instructions = drawnInstructions(`top: nop / ${body} / jne top / ret / fail: int3`.replaceAll(' / ', '\n'));
  for (const row of instructions) row.samples = null;
  const before = process.cpuUsage();
  const profile = drawnProfile([user(100, { listing: { instructions } })]);
  expect(dataOf('bounds-check', profile)).toEqual([{ count: 12_500 }]);
  expect(process.cpuUsage(before).user).toBeLessThan(10e6);
});
