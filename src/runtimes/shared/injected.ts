// `perf inject --jit` writes each load of a jitdump to an ELF file of its own, and maps that in the code's place.

/** The file name of the jitdump that such a file was made from; null for any other path. */
export function injectedDumpName(path: string): string | null {
  const pid = /\/jitted-(\d+)-\d+\.so$/.exec(path)?.[1];
  return pid ? `jit-${pid}.dump` : null;
}
