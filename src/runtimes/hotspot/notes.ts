const SHARES = 'Samples in generated code are counted as unresolved; the shares of threads and native code still hold.';

export const NOTES = {
  notHotSpot: `This JVM is not HotSpot: its libjvm has no gHotSpotVMStructs. ${SHARES} Use an OpenJDK build of Java 17, 21 or 25.`,
  unknownLayout: (version: string | null, what: string): string =>
    `The layout of this JVM (HotSpot${version ? ` ${version}` : ''}) is not understood: hotasm could not read ${what}. ` +
    `${SHARES} Java 17, 21 and 25 are supported.`,
  unreadable:
    `The JVM's memory could not be read. ${SHARES} Either it ended too soon, or reading is not permitted: for ` +
    '--pid, run as root, or as its user with kernel.yama.ptrace_scope set to 0.',
  badScopes: 'The inline scopes of some Java methods could not be decoded, and are left out.',
  approximate:
    'The JVM ran without DebugNonSafepoints, so inline scopes and lines are approximate: each instruction has those ' +
    'of the next call or safepoint. Start it with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints.',
  framePointers:
    'The JVM ran with -XX:+PreserveFramePointer, as --full-stacks asks. This alters the code: each method sets up a ' +
    'frame pointer, and has one register less.',
};
