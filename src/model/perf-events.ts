// The kernel's generic events, by the names that perf gives them.
export const TYPE_HARDWARE = 0;
export const TYPE_SOFTWARE = 1;
export const TYPE_CACHE = 3;
export const TYPE_RAW = 4;

// Each list is in the order of the kernel's enum.
export const HARDWARE = [
  'cycles',
  'instructions',
  'cache-references',
  'cache-misses',
  'branches',
  'branch-misses',
  'bus-cycles',
  'stalled-cycles-frontend',
  'stalled-cycles-backend',
  'ref-cycles',
];
export const SOFTWARE = [
  'cpu-clock',
  'task-clock',
  'page-faults',
  'context-switches',
  'cpu-migrations',
  'minor-faults',
  'major-faults',
];
export const CACHES = ['L1-dcache', 'L1-icache', 'LLC', 'dTLB', 'iTLB', 'branch', 'node'];
export const CACHE_ACCESSES = ['load', 'store', 'prefetch'];
/** The software event that counts nothing, and carries the records of mappings and threads. */
export const DUMMY_CONFIG = 9;
