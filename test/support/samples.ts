// Drawn profiles that the tests of several report formats share.
import { drawnBenchmark, drawnProfile, drawnStacks } from './profiles.ts';

const cold = (rows) => 'mov r9, [rsp+8]\n'.repeat(rows);

/** A byte copy whose loop is rows 9 to 14, between cold code. */
export const COPY = `
  0.5% push rbp                  ; Copy.run:10
       test esi, esi             ; Copy.run:11
       jle slow                  ; Copy.run:11
       ${cold(6)}
  1%   top: mov eax, r8d         ; Copy.run:12
  2%   movzx edx, byte [rdi+rax] ; Bytes.get:3 Copy.run:12
  64%  mov byte [rcx+rax], dl    ; Copy.run:12
  12%  inc r8d                   ; Copy.run:11
       cmp r8d, esi              ; Copy.run:11
  0.5% jl top                    ; Copy.run:11
       call <Copy.check>         ; Copy.run:14
       pop rbp
       ret
       ${cold(8)}
       slow: xor eax, eax
       ${cold(6)}
       ret`;

export function copyProfile({ name = 'Copy.run(n: 200)', nsPerOp = 50, code = COPY, ...fields } = {}) {
  return drawnProfile(
    [
      { name: 'Copy.run', code, module: 'bench.dll' },
      { name: 'Copy.check', code: '15% cmp dword [rdi+8], 0\n3% ret', compileId: 7 },
      { name: 'Harness.loop', percent: 2, role: 'harness', source: 'harness' },
      { name: 'main', percent: 0 },
    ],
    {
      name,
      nsPerOp,
      runtime: 'Runtime 1.0',
      cpu: 'Some CPU',
      benchmark: drawnBenchmark('Copy.run', nsPerOp, { allocatedBytesPerOp: 24, counters: { 'page-faults': 0.5 } }),
      sources: [
        { name: 'tier 1', role: 'user', percent: 98 },
        { name: 'harness', role: 'harness', percent: 2 },
      ],
      threads: [{ name: 'main', role: 'application', count: 1, percent: 100, measured: true }],
      stacks: drawnStacks({ '3 2': 200, '3 2 0': 8000, '3 2 0 1': 1800 }),
      ...fields,
    },
  );
}

/** A report that has this text in every place that a user or an imported file controls. */
export function reportNamed(text: string) {
  const profile = copyProfile({ name: text, runtime: text, cpu: text, notes: [text] });
  for (const func of profile.functions) {
    Object.assign(func, { name: text, symbol: text, source: text, tier: text, module: text });
    for (const instruction of func.listing?.instructions ?? []) {
      instruction.target &&= text;
      instruction.bytecode = text;
      instruction.scopes = instruction.scopes.map((scope) => ({ ...scope, method: text, file: text, text }));
    }
  }
  profile.sources[0].name = text;
  profile.events[0].name = text;
  profile.benchmark.counters = { [text]: 1 };
  profile.benchmark.score = { value: 1, error: null, unit: text, mode: text };
  return { profiles: [profile], failures: [{ name: text, message: text }] };
}

/** Many functions, of which the hottest has `rows` instructions in small loops. */
export function hugeProfile(functions: number, rows: number, fields = {}) {
  const loops = rows / 5;
  const loop = (at) =>
    `l${at}: mov eax, [rdi+${at}]\n${(50 / loops).toFixed(6)}% add ecx, eax\ninc edx\ncmp edx, esi\njl l${at}\n`;
  const others = Array.from({ length: functions - 1 }, (_, at) => ({
    name: `com.acme.Class${at}.method(int)`,
    percent: 50 / (functions - 1),
  }));
  const code = Array.from({ length: loops }, (_, at) => loop(at)).join('');
  const stacks = drawnStacks({ 0: others.length, ...Object.fromEntries(others.map((_, at) => [`0 ${at + 1}`, 1])) });
  return drawnProfile([{ name: 'huge', code }, ...others], { stacks, ...fields });
}
