// The perf and perfasm formats are read back by the importers.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { render as perf } from '../../src/reports/perf.ts';
import { render as perfasm } from '../../src/reports/perfasm.ts';
import { codeOf, fixture, MANGLINGS, profilesIn } from '../importers/text/support.ts';
import { drawnProfile, optionsWith, reportOf } from '../support/profiles.ts';

const CALLEES = ['memcpy', 'add', 'Copy.CopyN(int, long)', 'std::vector<int>::push_back(int const&)', 'Builtins_Call'];
const CODE = {
  x64: `push rbp | pop r12 | ret | ret 8 | nop | int3 | ud2 | cdqe | vzeroupper | leave | push 0x10 | inc dword [rdi+8] | neg eax
    | mov eax, 7 | mov rax, 0x7dee87c02d18 | mov byte [rcx+rax], dl | movzx edx, byte [rdi+rax] | movsxd rax, edx | add esi, -16
    | lea rcx, [rax+rdx*4+0x10] | mov rax, qword fs:[0x28] | imul rax, rdx, 0x55 | shl r8, 3 | sete al | cmovl eax, edx
    | lock cmpxchg qword [rsi], rbx | rep stosq | vmovups ymm0, ymmword [rip+0x193] | vinserti128 ymm1, ymm2, xmmword [rax], 1
    | vaddps zmm1{k1}{z}, zmm2, dword [rax]{1to16} | vpcmpd k1, zmm0, zmm1, 1 | cvtsi2sd xmm0, qword [rsp+8] | fld st1
    | call rax | call qword [rax+0x18] | jmp qword [r10+rbx*8] | jmp LABEL | jne LABEL | jae LABEL | call CALLEE | jmp CALLEE`,
  arm64: `ret | nop | isb | dmb ish | brk #0xf000 | mov x29, sp | mov w0, #0x10 | movk x1, #0xe135, lsl #16 | cset w0, eq
    | stp x29, x30, [sp, #-32]! | ldp x29, x30, [sp], #32 | ldr x0, [x0, w19, uxtw #3] | add w3, w3, w0, lsl #4 | csel w1, w2, w3, lt
    | fmla v0.4s, v1.4s, v2.4s | ld1 {v0.16b, v1.16b}, [x0], #32 | fmov d0, #1.5 | mrs x3, tpidr_el0 | prfm pldl1keep, [x0, #0x40]
    | casal w0, w1, [x2] | blr x16 | br x1 | b LABEL | b.ne LABEL | cbz x1, LABEL | tbnz x20, #63, LABEL | bl CALLEE`,
};

const functionOf = (arch, index) =>
  fc
    .array(
      fc.record({
        code: fc.constantFrom(...CODE[arch].split('|').map((text) => text.trim())),
        samples: fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 80 })),
        to: fc.nat(),
        chain: fc.constantFrom('', '', '; Max.pick:3 Max.run:9', '; Max.run:10'),
      }),
      { minLength: 2, maxLength: 40 },
    )
    .map((rows) => ({
      name: ['Max.run(int[], int)', 'sum', 'ns::f(char const*) const'][index],
      address: 0x7f0000001000 * (index + 1),
      code: [
        `0.5% ${arch === 'x64' ? 'xor eax, eax' : 'mov x0, x1'}`,
        ...rows.map(({ code, samples, to, chain }, row) => {
          const text = code
            .replace('LABEL', `at${to % rows.length}`)
            .replace('CALLEE', `<${CALLEES[to % CALLEES.length]}>`);
          return `${samples / 100}% at${row}: ${text} ${chain}`;
        }),
      ].join('\n'),
    }));

/** With `events` 2, the second event has the samples that the first has on the next row. */
function withEvents(profile, events) {
  if (events === 1) return profile;
  for (const func of profile.functions) {
    const rows = func.listing.instructions;
    const shares = rows.map((row, at) => [row.shares[0], rows[(at + 1) % rows.length].shares[0]]);
    for (const [at, row] of rows.entries()) row.shares = shares[at];
    func.percents = [func.percents[0], func.percents[0]];
  }
  return { ...profile, events: [profile.events[0], { ...profile.events[0], name: 'cache-misses' }] };
}

const profiles = fc
  .tuple(fc.constantFrom('x64', 'arm64'), fc.constantFrom(1, 2))
  .chain(([arch, events]) =>
    fc
      .tuple(...[0, 1, 2].map((index) => functionOf(arch, index)))
      .map((functions) => withEvents(drawnProfile(functions, { arch }), events)),
  );

function listingsOf({ functions, arch }, key) {
  const rowText = (row) => `${row.shares.map((share) => share[key].toFixed(2))} ${codeOf(row, arch)}`;
  return Object.fromEntries(
    functions.flatMap(({ symbol, listing }) => (listing ? [[symbol, listing.instructions.map(rowText)]] : [])),
  );
}

describe.each([
  ['perf', perf, 'ofFunction'],
  ['perfasm', perfasm, 'ofTotal'],
])('the %s format', (_, render, key) => {
  test.each(['no change', ...Object.keys(MANGLINGS)])(
    'reads back to the same instructions and percentages with %s',
    (name) => {
      const property = fc.property(profiles, fc.constantFrom('intel', 'att'), (profile, syntax) => {
        const text = render(reportOf(profile), optionsWith({ all: true, syntax }));
        const [read, ...others] = profilesIn(MANGLINGS[name]?.(text) ?? text);
        expect(listingsOf(read, key)).toEqual(listingsOf(profile, key));
        expect([read.arch, read.events.map((event) => event.name)]).toEqual([
          profile.arch,
          profile.events.map((event) => event.name),
        ]);
        expect([others, read.notes]).toEqual([[], []]);
      });
      fc.assert(property, { seed: name.length, numRuns: Number(process.env.FUZZ_RUNS ?? 250) / 10 });
    },
  );

  test('keeps the profiles of a report apart', () => {
    const cases = ['A.run(n: 1)', 'A.run(n: 2)'].map((name) =>
      drawnProfile([{ name: 'f', code: '100% add eax, 1' }], { name }),
    );
    expect(profilesIn(render(reportOf(...cases), optionsWith())).map(({ name }) => name)).toEqual([
      'A.run(n: 1)',
      'A.run(n: 2)',
    ]);
  });

  test.each(['stdio', 'stdio2', 'stdio2-group', 'stdio2-global', 'jmh'])(
    'writes the imported %s with what it knew',
    (name) => {
      const [profile] = profilesIn(fixture(name));
      const [read] = profilesIn(render(reportOf(profile), optionsWith({ all: true })));
      const known = profile.functions[0].percents[0] === null ? 'ofFunction' : key;
      expect(listingsOf(read, known)).toEqual(listingsOf(profile, known));
      if (profile.functions[0].percents[0] === null) expect(read.functions[0].percents[0]).toBeNull();
    },
  );

  test("keeps control codes in users' text out of the terminal", () => {
    const profile = drawnProfile([{ name: 'f\x1b[2J\nSamples', code: '100% add eax, 1' }]);
    expect(render(reportOf(profile), optionsWith())).toContain('f\ufffd[2J Samples');
  });
});
