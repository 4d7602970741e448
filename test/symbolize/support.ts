import { blankIdentity, blankProfile } from '../../src/model/blank.ts';
import { Symbolizer } from '../../src/symbolize/symbolizer.ts';

const CODE_HEAP = { start: 0x10000, end: 0x90000, fileOffset: 0, path: '//anon', buildId: null, inode: null };

/** A runtime whose loads the test announces, as late as it likes. */
export class ScriptedRuntime {
  loads = [];
  announcedUntil = 0;

  /** Code that was put at `address` at `time`, over whatever was there. */
  load(name, address, time, keepsFramePointer = true) {
    const unit = { address, size: 0x100, named: true, keepsFramePointer, body: () => null };
    this.loads.push({ time, unit: { ...unit, identity: () => blankIdentity(name) } });
  }

  detect({ path }) {
    if (path !== CODE_HEAP.path) return null;
    const runtime = this;
    return {
      get urgent() {
        return runtime.urgent;
      },
      pollMilliseconds: 8,
      refresh: () => this.announcedUntil,
      find: (address, time) => {
        const here = this.loads.filter(({ unit }) => address >= unit.address && address < unit.address + unit.size);
        const current = here.findLast((load) => load.time <= time);
        const until = here.find((load) => load.time > time)?.time ?? Number.POSITIVE_INFINITY;
        return current ? { unit: current.unit, start: current.unit.address, from: current.time, until } : null;
      },
      facts: () => ({ runtime: null, scopesExact: null, notes: [] }),
      close: () => {},
    };
  }
}

/** A symbolizer that follows process 1, and keeps every sample unless `keepAll` is false. */
export async function scripted({ keepAll = true } = {}) {
  const runtime = new ScriptedRuntime();
  const symbolizer = await Symbolizer.create({ arch: null, live: null, runtimes: [runtime] });
  symbolizer.name(1, 1, 0, 'main', true);
  symbolizer.mapping(1, 0, CODE_HEAP);
  if (keepAll) {
    symbolizer.windows.keep({ pid: null, start: 0, end: Number.POSITIVE_INFINITY, label: 0 });
    symbolizer.windows.decide(Number.POSITIVE_INFINITY);
  }
  return {
    runtime,
    symbolizer,
    /** `frames` are innermost first. */
    sample: (time, frames, { pid = 1, period = 1, event = 0 } = {}) =>
      symbolizer.sample(event, pid, pid, time, period, Float64Array.from(frames), frames.length),
    finish(label = 0, eventNames = ['cpu-clock']) {
      symbolizer.finish(Number.MAX_SAFE_INTEGER);
      const events = eventNames.map((name) => ({ name, frequency: null }));
      return symbolizer.profile({ ...blankProfile('scripted', 'record'), events }, label);
    },
  };
}

export function samplesByName({ functions }) {
  return Object.fromEntries(functions.filter(({ samples }) => samples > 0).map(({ name, samples }) => [name, samples]));
}

/** Each sampled stack as `outer;inner`. */
export function stacksOf({ stacks, functions }) {
  const path = (node) => (node < 0 ? [] : [...path(stacks.parents[node]), functions[stacks.functions[node]].name]);
  return [...stacks.samples.keys()].filter((node) => stacks.samples[node] > 0).map((node) => path(node).join(';'));
}
