// PLACEHOLDER
import type { Runtime } from '../../model/code.ts';
export const anyJitdump: Runtime = { detect: () => null };
export const anyPerfMap: Runtime = { detect: () => null };
