import { EXIT, tell } from './messages.ts';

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

/** Runs a measurement that reports what it has when its signal is aborted. An error after that is only mentioned. */
export async function untilInterrupted(measure: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const signal = interruptSignal();
  try {
    await measure(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    if (error instanceof Error) tell(error.message);
  }
  if (!signal.aborted) return;
  tell('Interrupted. Only what was measured until then is reported.');
  process.exitCode = EXIT.interrupted;
}
