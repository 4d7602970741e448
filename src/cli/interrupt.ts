const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * From now on Ctrl-C and its kin no longer end this process, but abort the returned signal, with their name as its
 * reason. The command then ends its programs, saves and reports what it has, and exits with `EXIT.interrupted`.
 */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of SIGNALS) process.on(name, () => controller.abort(name));
  return controller.signal;
}
