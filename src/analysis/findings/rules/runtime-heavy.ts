import type { CodeRole } from '../../../model/profile.ts';
import { allocatorsOf, DISPATCHER } from '../facts/helpers.ts';
import { atFunctions, functionsWhere, type Observation, type Rule } from '../rule.ts';

const LEAST_PERCENT = 20;
/** A cause is named when it has this fraction of the runtime's time. */
const MAIN_CAUSE = 0.4;

/** Stubs also hold intrinsics such as array copies and hashes, which are the program's own work. */
const STUB_SOURCE = /stub/i;

const CAUSES = {
  gc: {
    names: /^(G1|PS|Z[A-Z]|Shenandoah|WKS::|SVR::)|Scaveng|Marking|Sweeper|Evacuat|RecordWrite|WriteBarrier|::Heap::/,
    text: 'collecting garbage; allocate less, or give the heap more room',
  },
  compiler: {
    names: /^(Phase[A-Z]|Compile::|LinearScan|Compiler::)|::(compiler|maglev|baseline)::|^libclrjit/,
    text: 'compiling; warm up for longer, or leave the start out with --delay',
  },
  exceptions: {
    names:
      /fill_in_stack_trace|Backtrace|^java_lang_Throwable|[eE]xception|Unwind|CaptureSimpleStackTrace|Frame(Iterator|Summary|::)|TranslatedState|VisitStack|InnerPointerToCode|SafepointTable/,
    text: 'throwing exceptions and walking the stack; keep them off the hot path',
  },
  lookup: {
    names: /^(Builtins_)?(Keyed)?(Load|Store)IC/,
    text: 'looking up properties; give the objects at each access fewer shapes',
  },
};

function totalOf(shares: readonly { percent: number }[]): number {
  return shares.reduce((sum, { percent }) => sum + percent, 0);
}

export const runtimeHeavy: Rule = {
  kind: 'runtime-heavy',
  inProfile(profile): Observation[] {
    const { functions, sources, threads } = profile;
    const isVm = (role: CodeRole, source: string | null): boolean =>
      role === 'runtime' && !STUB_SOURCE.test(source ?? '');
    // An imported file lists only its hottest functions, but all of its sources.
    const whole = totalOf(sources.filter(({ role, name }) => isVm(role, name)));
    if (whole < LEAST_PERCENT) return [];
    const allocators = allocatorsOf(profile);
    const inVm = functionsWhere(profile, ({ role, source }) => isVm(role, source)).found.map((index) => {
      const func = functions[index]!;
      const hasOwnFinding = allocators.has(func) || DISPATCHER.test(func.name);
      return { index, name: func.name, percent: func.percents[0] ?? 0, hasOwnFinding };
    });
    const percent = whole - totalOf(inVm.filter(({ hasOwnFinding }) => hasOwnFinding));
    if (percent < LEAST_PERCENT) return [];

    const rest = inVm.filter(({ hasOwnFinding }) => !hasOwnFinding);
    const causes = Object.entries(CAUSES).map(([cause, { names, text }]) => {
      const named = rest.filter(({ name }) => names.test(name));
      const share = Math.max(totalOf(named), totalOf(threads.filter(({ role }) => role === cause)));
      return { cause, text, named, share: Math.min(percent, share) };
    });
    const main = causes.sort((a, b) => b.share - a.share).find(({ share }) => share >= MAIN_CAUSE * percent);
    const meaning = main
      ? `: ${Math.round(main.share)}% of all samples go to ${main.text}`
      : threads.length === 0
        ? ', on threads that the file does not name; log the GC in another run to see if it is the cause'
        : '; the flame graph shows which calls lead there';
    const message = `This time is in the runtime itself, not in your code${meaning}.`;
    return [atFunctions((main?.named ?? rest)[0]?.index ?? -1, percent, message, { cause: main?.cause ?? 'unknown' })];
  },
};
