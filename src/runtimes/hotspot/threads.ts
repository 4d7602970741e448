import type { ThreadRole } from '../../model/profile.ts';

/** Linux cuts a thread's name to 15 bytes. */
const ROLES: [ThreadRole, RegExp][] = [
  ['compiler', /^(C[12] CompilerThre|JVMCI[ -]|Sweeper thread$)/],
  [
    'gc',
    /^((Par)?GC Thread#|GC task thread|G1 |Shenandoah |StringDedup|StrDedup$|[ZX](Worker|Driver|Director|Stat$|Uncommitter|Unmapper))/,
  ],
  [
    'runtime',
    /^(VM Thread$|VM Periodic Tas|Service Thread$|Monitor Deflati|Signal Dispatch|Reference Handl|Finalizer$|Common-Cleaner$|Notification Th|Attach Listener|RuntimeWorker#|ArchiveWorker|JFR )/,
  ],
];

/** The serial collector has no threads of its own: it is nearly all of the VM thread's work. */
export function threadRole(name: string, serialGc: boolean): ThreadRole | null {
  if (serialGc && name === 'VM Thread') return 'gc';
  return ROLES.find(([, pattern]) => pattern.test(name))?.[0] ?? null;
}
