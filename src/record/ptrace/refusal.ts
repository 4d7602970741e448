import { statusField } from '../../linux/processes.ts';
import { readSetting } from '../../linux/settings.ts';

/** Why `pid` may not be traced, as a clause and a sentence with the remedy. */
export function explainPtraceRefusal(pid: number, launched: boolean, code: string): string {
  const scope = readSetting('kernel.yama.ptrace_scope') ?? 0;
  const tracer = Number(statusField(pid, 'TracerPid'));
  if (tracer > 0) return `process ${tracer} already traces it. End that debugger or profiler first.`;
  if (scope === 3) return 'kernel.yama.ptrace_scope is 3. Set it to 1 in /etc/sysctl.d, and reboot.';
  if (scope === 2)
    return `kernel.yama.ptrace_scope is 2. Run: sudo sysctl kernel.yama.ptrace_scope=${Number(launched)}`;
  if (!launched && Number.parseInt(statusField(pid, 'Uid'), 10) !== process.geteuid?.()) {
    return 'the process belongs to another user. Run hotasm as that user.';
  }
  if (!launched && scope === 1) {
    return (
      'kernel.yama.ptrace_scope is 1, which allows only children to be traced. Start the program with ' +
      '`hotasm record --`, or run: sudo sysctl kernel.yama.ptrace_scope=0'
    );
  }
  if (statusField(process.pid, 'Seccomp') === '2') {
    return `a seccomp filter answers ${code}. Start the container with --cap-add SYS_PTRACE, or allow ptrace in its profile.`;
  }
  return `the kernel answers ${code}. Allow ptrace for this user in the security policy (SELinux, AppArmor).`;
}
