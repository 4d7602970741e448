import { now } from '../../model/address.ts';
import type { Runtime } from '../../model/code.ts';
import { MACHINES } from './machine.ts';
import { HotSpotSource } from './source.ts';

const LIBJVM = /\/libjvm\.so( \(deleted\))?$/;
/** Makes the compilers record the scope of every instruction, not only of calls and safepoints. */
const EXACT_SCOPES = '-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints';

export const hotspot: Runtime = {
  // Every JVM reads this variable, however it is started. Later options win, so the user's come last.
  environment: ({ env, fullStacks }) => ({
    JAVA_TOOL_OPTIONS: [EXACT_SCOPES, fullStacks && '-XX:+PreserveFramePointer', env.JAVA_TOOL_OPTIONS]
      .filter(Boolean)
      .join(' '),
  }),
  // An imported recording has no memory to read, and is left to the perf map that the JVM may have written.
  detect: (mapping, context) =>
    context.memory && LIBJVM.test(mapping.path)
      ? new HotSpotSource(mapping, context, MACHINES[process.arch]!, now)
      : null,
};
