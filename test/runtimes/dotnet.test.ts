import { expect, test } from 'vitest';
import { dotnet } from '../../src/runtimes/dotnet/index.ts';
import { dotnetIdentity } from '../../src/runtimes/dotnet/names.ts';
import { header, load, sourceOf } from './jitdumps.ts';

test.each([
  ['instance void [app] Bench::CopyN(int32)[OptimizedTier1]', 'Bench.CopyN(int)', 'tier 1'],
  ['void [app] Program::<Main>$(string[])[OptimizedTier1OSR]', 'Program.Main(string[])', 'tier 1 OSR'],
  ['instance int32 [app] P+<>c::<Run>b__1_0(int32)[QuickJitted]', 'P.Run.lambda#0(int)', 'tier 0'],
  ['instance void [app] N.A::.ctor(class N.B,uint8*)[PreJIT]', 'N.A.A(B, byte*)', 'ReadyToRun'],
  [
    'instance bool [Lib] N.Map`2[System.Guid,System.Int32]::Remove(!0,!1&)[Optimized]',
    'N.Map<Guid, int>.Remove(Guid, ref int)',
    'full opts',
  ],
  ['void [app] A::B()[SomeNewTier]', 'A.B()', 'SomeNewTier'],
  ['stub<12> GenerateResolveStub<GenerateResolveStub>', 'interface resolve stub', 'stubs'],
])('%s is %s', (symbol, name, source) => {
  expect(dotnetIdentity(symbol)).toMatchObject({ symbol, name, source });
});

test('a resolve stub reaches past the size that the runtime announces', () => {
  const dump = Buffer.concat([header(), load(1, 0x1000, 24, 'stub GenerateResolveStub<GenerateResolveStub>')]);
  const { unit } = sourceOf(dotnet, dump, { program: '/x/libcoreclr.so' }).find(0x1036, 2);
  expect([unit.identity().name, unit.body()]).toEqual(['interface resolve stub', null]);
});

test('a helper announced at the address of its writable view names nothing there', () => {
  const dump = Buffer.concat([header(), load(1, 0x9000, 15, 'stub CreateHelper<DynamicHelper>')]);
  const nameIn = (program) => sourceOf(dotnet, dump, { program }).find(0x9000, 2)?.unit.identity().name;
  expect([nameIn('/memfd:doublemapper'), nameIn('/x/libcoreclr.so')]).toEqual([undefined, 'ReadyToRun helper stub']);
});

test('a dump that the runtime gave up after two records gets the remedy', () => {
  const dump = Buffer.concat([header(), load(1, 0x1000, 24, 'stub A<B>'), load(2, 0x2000, 24, 'stub A<B>')]);
  const { notes } = sourceOf(dotnet, dump, { program: '/x/libcoreclr.so' }).facts();
  expect(notes).toEqual([expect.stringContaining('DOTNET_PerfMapStubGranularity=2')]);
});
