import type { EventAccount, Identity, Origin, Profile } from './profile.ts';

/** A profile that says nothing yet, for a source to fill in with what it knows. */
export function blankProfile(name: string, origin: Origin): Profile {
  return {
    name,
    origin,
    arch: null,
    runtime: null,
    cpu: null,
    sampler: null,
    events: [],
    durationNs: null,
    kernelSampled: null,
    unresolvedPercent: null,
    unnamedPercent: null,
    scopesExact: null,
    benchmark: null,
    sources: [],
    threads: [],
    functions: [],
    printedRegions: [],
    stacks: null,
    notes: [],
  };
}

/** An identity of which only the symbol is known. */
export function blankIdentity(symbol: string): Identity {
  return {
    name: symbol,
    symbol,
    source: null,
    tier: null,
    optimized: null,
    role: 'unknown',
    module: null,
    compileId: null,
    osr: false,
    osrBci: null,
  };
}

export function blankEvent(name: string): EventAccount {
  return { name, samples: null, lost: null, throttled: null, frequency: null, total: null };
}
