import { blankIdentity } from '../../model/blank.ts';
import type { Identity } from '../../model/profile.ts';
import { readableMethod } from './signature.ts';

/** The runtime's list is open: a suffix that is not here is shown as it is spelled. */
const TIERS = new Map<string, [tier: string, optimized: boolean]>([
  ['PreJIT', ['ReadyToRun', true]],
  ['PreJit-cold', ['ReadyToRun', true]],
  ['QuickJitted', ['tier 0', false]],
  ['Tier0', ['tier 0', false]],
  ['InstrumentedTier', ['tier 0 instrumented', false]],
  ['InstrumentedTierOptimized', ['tier 1 instrumented', false]],
  ['OptimizedTier1OSR', ['tier 1 OSR', true]],
  ['OptimizedTier1', ['tier 1', true]],
  ['Tier1', ['tier 1', true]],
  ['Optimized', ['full opts', true]],
  ['MinOptJitted', ['min opts', false]],
]);

/** The runtime names a stub after the C++ function that made it. These say what it is instead. */
const STUBS = new Map([
  ['GenerateLookupStub', 'interface lookup stub'],
  ['GenerateDispatchStub', 'interface dispatch stub'],
  ['GenerateResolveStub', 'interface resolve stub'],
  ['GenerateVTableCallStub', 'virtual call stub'],
  ['PRECODE_STUB', 'precode stub'],
  ['PRECODE_FIXUP', 'precode stub'],
  ['FixupPrecode', 'precode stub'],
  ['StubPrecode', 'precode stub'],
  ['CallCountingStub', 'call counting stub'],
  ['DynamicHelper', 'ReadyToRun helper stub'],
  ['JIT_CopiedWriteBarriers', 'JIT_WriteBarrier'],
]);

/** Longer symbols keep their spelling, so that a damaged one cannot take long to parse. */
const MAX_SYMBOL_LENGTH = 8192;

// instance void [benchapp] Bench::CopyN(int32)[OptimizedTier1]
const METHOD = / \[([^\]]*)\] (\S*?)::([^(]+)\((.*)\)(?:\[([\w-]+)\])?$/;
// stub<18828> Allocate<FixupPrecode>. perf annotate prints it without the second pair of brackets.
const STUB = /^stub(?:<\d+>)? (\w+)(?:<(.*)>)?$/;

/** Null when the symbol is not one of .NET's. */
export function dotnetIdentity(symbol: string): Identity | null {
  if (symbol.length > MAX_SYMBOL_LENGTH) return null;
  const stub = STUB.exec(symbol);
  if (stub) return { ...blankIdentity(symbol), name: stubName(stub[1]!, stub[2]), source: 'stubs', role: 'runtime' };
  const match = METHOD.exec(symbol);
  if (!match) return null;
  const [, assembly, type, method, parameters, suffix] = match;
  const [tier, optimized] = TIERS.get(suffix ?? '') ?? [suffix ?? null, null];
  const identity: Identity = {
    ...blankIdentity(symbol),
    name: readableMethod(type!, method!, parameters!),
    source: tier ?? 'JIT',
    tier,
    optimized,
    role: 'user',
    module: assembly!,
    osr: suffix === 'OptimizedTier1OSR',
  };
  if (type!.startsWith('BenchmarkDotNet.')) return { ...identity, source: 'harness', role: 'harness' };
  if (method!.startsWith('IL_STUB_')) return { ...identity, source: 'stubs', role: 'runtime' };
  return identity;
}

function stubName(maker: string, kind: string | undefined): string {
  return STUBS.get(kind ?? maker) ?? (kind ? `${kind.replace(/Stub$/, '')} stub` : 'stub');
}
