import { statusField } from '../../linux/processes.ts';
import { readSetting } from '../../linux/settings.ts';
import { HotasmError } from '../../model/errors.ts';

interface Explanation {
  cause: string;
  remedy: string;
}

/** Why `perf_event_open` failed with this code. */
export function explainRefusal(code: string): Explanation {
  const paranoid = readSetting('kernel.perf_event_paranoid');
  if (code === 'EACCES' && paranoid !== null && paranoid > 2) {
    return {
      cause: `kernel.perf_event_paranoid is ${paranoid}`,
      remedy: 'Run: sudo sysctl kernel.perf_event_paranoid=2',
    };
  }
  if (statusField(process.pid, 'Seccomp') === '2') {
    return {
      cause: `a seccomp filter, such as a container's, answers ${code}`,
      remedy: 'Start the container with --cap-add PERFMON, or allow perf_event_open in its seccomp profile.',
    };
  }
  if (paranoid === null) {
    return { cause: 'this kernel has no perf events', remedy: 'Use a kernel built with CONFIG_PERF_EVENTS.' };
  }
  return {
    cause: `the kernel answers ${code}`,
    remedy: 'Allow perf events for this user in the security policy (SELinux, AppArmor).',
  };
}

/** `perf_event_open` cannot be used here. */
export class PerfRefused extends HotasmError {
  /** A clause: `kernel.perf_event_paranoid is 4`. */
  readonly reason: string;
  readonly remedy: string;

  constructor({ cause, remedy }: Explanation) {
    super('failure', `perf_event_open is refused: ${cause}. ${remedy}`);
    this.reason = cause;
    this.remedy = remedy;
  }
}
