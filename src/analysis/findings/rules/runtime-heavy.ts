import type { Func, Profile } from '../../../model/profile.ts';
import { DISPATCHER, isAllocator } from '../facts/helpers.ts';
import { atFunctions, functionsWhere, type Observation, type Rule } from '../rule.ts';
import { percentText } from '../words.ts';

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
type Cause = keyof typeof CAUSES;

function percentOfCause(profile: Profile, cause: Cause, inVm: (func: Func) => boolean): number {
  const named = functionsWhere(profile, (func) => inVm(func) && CAUSES[cause].names.test(func.name)).percent;
  const threads = profile.threads.filter(({ role }) => role === cause).reduce((sum, { percent }) => sum + percent, 0);
  return Math.max(named, threads);
}

export const runtimeHeavy: Rule = {
  kind: 'runtime-heavy',
  inProfile(profile): Observation[] {
    const inVm = ({ role, source }: Func): boolean => role === 'runtime' && !STUB_SOURCE.test(source ?? '');
    // Other findings speak for these.
    const isApart = (func: Func): boolean => DISPATCHER.test(func.name) || isAllocator(profile, func);
    // An imported file lists only its hottest functions, but all of its sources.
    const sources = profile.sources.filter(({ role, name }) => role === 'runtime' && !STUB_SOURCE.test(name));
    const whole = sources.reduce((sum, source) => sum + source.percent, 0);
    if (whole < LEAST_PERCENT) return [];
    const percent = whole - functionsWhere(profile, (func) => inVm(func) && isApart(func)).percent;
    if (percent < LEAST_PERCENT) return [];

    const [main] = (Object.keys(CAUSES) as Cause[])
      .map((cause) => ({ cause, percent: Math.min(percent, percentOfCause(profile, cause, inVm)) }))
      .sort((a, b) => b.percent - a.percent);
    const cause = main!.percent >= MAIN_CAUSE * percent ? main!.cause : null;
    const hottest = profile.functions.findIndex(
      (func) => inVm(func) && !isApart(func) && (!cause || CAUSES[cause].names.test(func.name)),
    );
    const meaning = cause
      ? `: ${percentText(main!.percent)} of all samples go to ${CAUSES[cause].text}`
      : profile.threads.length === 0
        ? ', on threads that the file does not name; run again with the GC logged or profiled to see if it is the cause'
        : '; the flame graph shows which calls lead there';
    const message = `This time is in the runtime itself, not in your code${meaning}.`;
    return [atFunctions(hottest, percent, message, { cause: cause ?? 'unknown' })];
  },
};
