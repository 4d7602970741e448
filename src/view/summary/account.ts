import type { Benchmark, Timing } from '../../model/benchmark.ts';
import type { EventAccount, Profile } from '../../model/profile.ts';
import {
  formatCount,
  formatNumber,
  formatPercent,
  formatScaled,
  formatTime,
  type TimeScale,
  timeScaleFor,
} from '../numbers.ts';
import { joined, type Line, plain, styled } from '../segments.ts';

/** The percentage of lost or unresolved samples from which the figure stands out. */
const WORRYING_PERCENT = 1;
/** A counter below this for each operation has nothing to do with the operation. */
const RARE = 0.001;

const LOCAL_SHARES = "shares are local to each function: the file does not give a function's share of the run";

/** The unit for the parts of a benchmark's time. It suits the time on the CPU, which is what instructions share. */
export function timeScaleOf({ benchmark }: Profile): TimeScale | null {
  if (!benchmark?.timing) return null;
  const whole = benchmark.timing.rawNsPerOp ?? benchmark.timing.nsPerOp;
  return timeScaleFor(Math.max(whole - (benchmark.offCpuNsPerOp ?? 0), whole / 1000));
}

export function platformOf({ runtime, arch, cpu }: Profile): string {
  return [runtime, arch, cpu].filter(Boolean).join(' · ');
}

/** `± 0.60`, or both ends where they are not equally far. */
export function intervalText({ nsPerOp, low, high }: Timing, scale = timeScaleFor(nsPerOp)): string {
  if (low === null || high === null) return '';
  const lopsided = Math.abs(high + low - 2 * nsPerOp) > 0.2 * (high - low);
  if (lopsided) return `[${formatScaled(low, scale)}, ${formatScaled(high, scale)}]`;
  return `± ${formatScaled((high - low) / 2, scale)}`;
}

export function scoreText(score: Benchmark['score']): string {
  if (!score) return '';
  const error =
    score.error === null
      ? ''
      : ` ± ${score.error < 1 ? Number(score.error.toPrecision(2)) : formatNumber(score.error)}`;
  return `${formatNumber(score.value)}${error} ${score.unit}`;
}

/** The counters per operation, with instructions per cycle where both were counted. */
export function countersOf({ counters }: Benchmark): Map<string, number> {
  const { cycles, instructions } = counters;
  const perOperation = Object.entries(counters).map(([name, value]): [string, number] => [`${name}/op`, value]);
  return new Map(
    cycles && instructions !== undefined ? [['IPC', instructions / cycles], ...perOperation] : perOperation,
  );
}

export function counterText(perOperation: number): string {
  return perOperation > 0 && perOperation < RARE ? `<${RARE}` : formatNumber(perOperation);
}

/** The time and the harness's own score. Where both are the same figure, the one that has an interval is kept. */
export function resultsOf({ timing, score }: Benchmark): Pick<Benchmark, 'timing' | 'score'> {
  if (!timing || !score?.unit.endsWith('s/op')) return { timing, score };
  return timing.low === null ? { timing: null, score } : { timing, score: null };
}

/** What was measured and how far it can be trusted. */
export function accountLines(profile: Profile, amongCases: boolean): Line[] {
  const { benchmark } = profile;
  const counters = benchmark && !amongCases ? [...countersOf(benchmark)] : [];
  return [
    benchmark ? resultLine(benchmark) : [],
    joined(counters.map(([name, value]) => plain(`${counterText(value)} ${name}`))),
    samplesLine(profile),
    ...profile.events.slice(1).map((event) => joined([plain(samplesText(event)), ...lossesOf(event)])),
    joined([
      styled('dim', profile.kernelSampled === false ? 'time in the kernel was not seen' : ''),
      styled('warning', profile.scopesExact === false ? 'inline scopes are approximate' : ''),
      styled('dim', profile.functions[0]?.percents[0] === null ? LOCAL_SHARES : ''),
    ]),
  ].filter((line) => line.length > 0);
}

function resultLine(benchmark: Benchmark): Line {
  const { timing, allocatedBytesPerOp } = benchmark;
  const raw = timing?.rawNsPerOp ?? null;
  const overhead = timing && raw !== null && raw - timing.nsPerOp >= 0.01 * raw;
  // JMH subtracts nothing: its raw time differs only by the fork, or by set-up for each invocation.
  const cause = benchmark.harness === 'JMH' ? 'in the sampled process' : "with the harness's overhead";
  const { timing: time, score } = resultsOf(benchmark);
  return joined([
    time ? joined([styled('strong', `${formatTime(time.nsPerOp)}/op`), plain(intervalText(time))], plain(' ')) : [],
    styled(time ? 'text' : 'strong', scoreText(score)),
    plain(overhead ? `${formatTime(raw)}/op ${cause}` : ''),
    plain(allocatedBytesPerOp === null ? '' : `${formatNumber(allocatedBytesPerOp)} B/op allocated`),
    styled('note', timing?.includesSampling ? 'the time includes sampling' : ''),
  ]);
}

function samplesLine({
  events: [event],
  origin,
  sampler,
  durationNs,
  unresolvedPercent,
  unnamedPercent,
}: Profile): Line {
  const window = origin === 'run' ? ' in measured iterations' : durationNs ? ` in ${formatTime(durationNs)}` : '';
  const unresolved = unresolvedPercent === null ? '' : `${formatPercent(unresolvedPercent)} unresolved`;
  return joined([
    plain(event ? samplesText(event) + window : ''),
    plain(origin === 'record' || origin === 'run' ? '' : `from ${origin}`),
    plain(sampler === 'ptrace' ? 'ptrace sampler' : ''),
    ...(event ? lossesOf(event) : []),
    styled((unresolvedPercent ?? 0) >= WORRYING_PERCENT ? 'warning' : 'text', unresolved),
    plain((unnamedPercent ?? 0) >= WORRYING_PERCENT ? `${formatPercent(unnamedPercent)} without symbols` : ''),
  ]);
}

function samplesText({ name, samples, frequency }: EventAccount): string {
  const count = samples === null ? '' : `${formatCount(samples)} `;
  return `${count}${name} ${samples === 1 ? 'sample' : 'samples'}${frequency ? ` at ${formatCount(frequency)} Hz` : ''}`;
}

function lossesOf({ samples, lost, throttled }: EventAccount): Line[] {
  const many = !!lost && 100 * lost >= WORRYING_PERCENT * (samples ?? 0);
  return [
    styled(many ? 'warning' : 'text', lost === null ? '' : `${formatCount(lost)} lost`),
    styled('warning', throttled ? `throttled ${throttled === 1 ? 'once' : `${formatCount(throttled)} times`}` : ''),
  ];
}
