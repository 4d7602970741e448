/** One thing that recording depends on. `limited` works, but less well than it could. */
export interface Check {
  group: 'Samplers' | 'Limits' | 'Runtimes';
  name: string;
  status: 'ok' | 'limited' | 'missing';
  detail: string;
  /** Null when there is nothing to do. */
  remedy: string | null;
}

export function check(
  group: Check['group'],
  name: string,
  status: Check['status'],
  detail: string,
  remedy: string,
): Check {
  return { group, name, status, detail, remedy: status === 'ok' ? null : remedy };
}
