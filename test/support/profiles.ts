// Profiles drawn as text, for tests of everything that comes after a Profile.
import { linkInstructions, parseOperation } from '../../src/isa/index.ts';
import { blankIdentity, blankProfile } from '../../src/model/blank.ts';
import { DEFAULT_REPORT_OPTIONS } from '../../src/model/report-options.ts';

const ROW = /^(?:([\d.]+)%)?\s*(?:(\w+):\s)?\s*([^;]+?)\s*(?:;\s*(.*))?$/;
const ROW_BYTES = 4;

/**
 * One instruction a line: its percentage of the profile, a label, its text, and its inline chain. Each takes 4 bytes.
 * `30% top: add eax, [rdi] ; Max.pick:3 Max.run:9`, `jne top`, `call <Other.method>`; a line of `...` is a gap.
 */
export function drawnInstructions(text: string, { arch = 'x64', nsPerOp = null } = {}) {
  const lines = text.split('\n').flatMap((line) => line.trim() || []);
  const rows = lines.flatMap((line, at) => (line === '...' ? [] : [[...ROW.exec(line), lines[at - 1] === '...']]));
  const labels = new Map(rows.map(([, , label], row) => [label, row * ROW_BYTES]));
  const total = rows.reduce((sum, [, percent]) => sum + Number(percent ?? 0), 0);
  const instructions = rows.map(([line, percent = 0, , code, chain, gapBefore], row) => {
    const linked = code.replace(/<.*>$|\w+$/, (word) =>
      word[0] === '<' || labels.has(word) ? `0x${(labels.get(word) ?? 2 ** 30).toString(16)}` : word,
    );
    const operation = parseOperation(arch, linked);
    if (!operation) throw new Error(`Cannot read "${line}"`);
    return {
      ...operation,
      offset: row * ROW_BYTES,
      length: ROW_BYTES,
      gapBefore,
      targetIndex: null,
      target: /<(.*)>$/.exec(code)?.[1] ?? null,
      fixedTarget: false,
      constant: null,
      scopes: chain?.split(' ').map(drawnScope) ?? [],
      bytecode: null,
      marks: [],
      shares: [{ ofTotal: Number(percent), ofFunction: total && (100 * percent) / total }],
      samples: Math.round(100 * percent),
      nsPerOp: nsPerOp && (nsPerOp * percent) / 100,
    };
  });
  const addresses = instructions.map(({ offset }) => offset);
  linkInstructions(arch, instructions, addresses);
  return instructions;
}

function drawnScope(place: string) {
  const [method, line] = place.split(':');
  return { method, file: `${method.split('.')[0]}.java`, line: Number(line), bci: null, text: `statement${line}();` };
}

/**
 * A profile of 10,000 samples. Each function is `{ name, code }` or `{ name, percent }`, with any other fields of its
 * own. With `nsPerOp` it is a benchmark case.
 */
export function drawnProfile(functions, { name = 'drawn', arch = 'x64', nsPerOp = null, ...fields } = {}) {
  const funcs = functions.map(({ code, percent, ...own }) => {
    const instructions = code ? drawnInstructions(code, { arch, nsPerOp }) : null;
    const share = percent ?? instructions.reduce((sum, { shares }) => sum + shares[0].ofTotal, 0);
    return {
      ...blankIdentity(own.name),
      source: 'tier 1',
      tier: 'tier 1',
      optimized: true,
      role: 'user',
      address: 0,
      size: instructions && instructions.length * ROW_BYTES,
      pid: 1,
      percents: [share],
      samples: Math.round(100 * share),
      nsPerOp: nsPerOp && (nsPerOp * share) / 100,
      partial: false,
      listing: instructions && { instructions, code: null },
      ...own,
    };
  });
  return {
    ...blankProfile(name, nsPerOp ? 'run' : 'record'),
    arch,
    sampler: 'perf',
    events: [{ name: 'cpu-clock', samples: 10_000, lost: 0, throttled: 0, frequency: 4999, total: 2e9 }],
    unresolvedPercent: 0,
    benchmark: nsPerOp && drawnBenchmark(name, nsPerOp),
    sources: [{ name: 'tier 1', role: 'user', percent: 100 }],
    functions: funcs.sort((a, b) => b.percents[0] - a.percents[0]),
    ...fields,
  };
}

export function drawnBenchmark(method: string, nsPerOp: number, fields = {}) {
  return {
    harness: 'hotasm',
    method,
    parameters: {},
    timing: { nsPerOp, low: 0.98 * nsPerOp, high: 1.02 * nsPerOp, rawNsPerOp: nsPerOp, includesSampling: false },
    score: null,
    offCpuNsPerOp: null,
    unsampledKernelNsPerOp: null,
    otherThreadsNsPerOp: null,
    allocatedBytesPerOp: null,
    counters: {},
    ...fields,
  };
}

/** A call tree from `{ '0 2 1': 40 }`: function indices from the root down, and the samples that ended there. */
export function drawnStacks(paths: Record<string, number>) {
  const nodes = new Map();
  for (const [path, samples] of Object.entries(paths)) {
    let parent = { index: -1 };
    for (const func of path.split(' ').map(Number)) {
      const key = `${parent.index} ${func}`;
      if (!nodes.has(key)) nodes.set(key, { index: nodes.size, parent: parent.index, func, samples: 0 });
      parent = nodes.get(key);
    }
    parent.samples += samples;
  }
  const samples = Float64Array.from(nodes.values(), (node) => node.samples);
  return {
    parents: Int32Array.from(nodes.values(), (node) => node.parent),
    functions: Int32Array.from(nodes.values(), (node) => node.func),
    samples,
    weights: [samples],
  };
}

export function reportOf(...profiles) {
  return { profiles, failures: [] };
}

export function optionsWith(options = {}) {
  return { ...DEFAULT_REPORT_OPTIONS, ...options };
}
