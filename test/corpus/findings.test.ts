// The findings of public reports, which are other people's files and lie beside the repository.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hotasm, hotasmJson, repository } from '../support/cli.ts';

const shared = join(repository, '../shared');

/** For each profile, its findings as `kind function share data`. */
async function findingsIn(file: string) {
  const { profiles } = await hotasmJson(['report', join(shared, file)]);
  return profiles.map(({ findings, functions }) =>
    findings.map(({ kind, function: index, percentOfTotal, percentOfFunction, data }) => {
      const share =
        percentOfTotal === null ? `${Math.round(percentOfFunction)}% local` : `${Math.round(percentOfTotal)}%`;
      return [kind, functions[index].name.replace(/\(.*/, ''), share, ...Object.values(data)].join(' ');
    }),
  );
}

test.each(
  Object.entries({
    'dotnet-x64-search': ['vector-loop Benchmarks.Medium 31% local 32 32'],
    'dotnet-arm64-interface': ['skid Bench.TestInner 59% local load', 'guarded-call Bench.TestInner 8% local cold'],
    'dotnet-x64-copy': ['scalar-loop Bench.CopyN 98% local 1 1', 'skid Bench.CopyN 77% local load'],
    'dotnet-arm64-enum': [
      'skid System.Object.GetType 73% local load',
      'guarded-call System.Enum.ToString 3% local cold',
      'allocation RhpNewFast 100% local 1',
      'allocation RhNewString 100% local 1',
    ],
    'hotspot-x64-max': [
      'runtime-heavy 0x00000000750568ac 51% unknown',
      'scalar-loop ArrayMax_max_jmhTest.max_thrpt_jmhStub 44% 128 8',
      'unrolled ArrayMax_max_jmhTest.max_thrpt_jmhStub 44% 16',
    ],
  }),
)('the whole list of %s', async (name, expected) => {
  expect(await findingsIn(`reference/${name}.txt`)).toEqual([expected]);
});

test('the search report shows the hot tail as well as the loop', async () => {
  const { stdout } = await hotasm(['report', join(shared, 'reference/dotnet-x64-search.txt')]);
  expect(stdout).toMatch(/69%\s+of\s+the\s+function\s+is\s+outside/);
  expect(stdout).toMatch(/14\.7%.*add +r8, 0x20/);
  expect(stdout).toMatch(/20\.8%.*vxorps/);
});

const SCALAR = 'scalar-loop';
const INDIRECT = 'indirect-call';
test.each(
  Object.entries({
    'jmh-perfasm/jdk-panama-region-only-scalar': [`${SCALAR} unrolled`],
    'jmh-perfasm/jmh1.11-jdk9ea-stub-regions': ['', 'unrolled vector-loop', 'unrolled vector-loop'],
    'jmh-perfasm/jmh1.36-azul-typecheck': [''],
    'jmh-perfasm/jmh1.36-c2-typecheck': [''],
    'jmh-perfasm/jmh1.36-graal-ce-typecheck': [''],
    'jmh-perfasm/jmh1.36-interpreter-regions': ['locked', 'locked', 'locked', 'locked', 'unoptimized-code', 'locked'],
    'jmh-perfasm/jmh1.36-megamorphic-params-stubs': [
      ...[`${SCALAR} unrolled`, ...new Array(7).fill(SCALAR)],
      ...[`${SCALAR} unrolled`, SCALAR, ...new Array(6).fill(INDIRECT)],
    ],
    'jmh-perfasm/jmh1.37-graal-no-hottest-region': [
      ...['', 'allocation runtime-heavy', 'allocation runtime-heavy'],
      ...['', 'runtime-heavy', 'runtime-heavy'],
    ],
    'perf-annotate/arm64-stdio-printline-source-cachemisses': ['vector-loop'],
  }),
)('the kinds of finding in %s, besides skid', async (name, expected) => {
  const kindsOf = (findings) => new Set(findings.map((text) => text.split(' ')[0]).filter((kind) => kind !== 'skid'));
  const profiles = await findingsIn(`corpus/${name}.txt`);
  expect(profiles.map((findings) => [...kindsOf(findings)].sort().join(' '))).toEqual(expected);
});
