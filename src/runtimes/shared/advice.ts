/** For a process that hotasm started, and so asked for its dump. `folder` is where that should have gone. */
export function whyNoDump(folder: string, variables: string): string {
  return `Check that ${folder} is writable and not full, and that no script drops or replaces ${variables}.`;
}
