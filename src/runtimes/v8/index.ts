// PLACEHOLDER
import type { Runtime } from '../../model/code.ts';
export const v8: Runtime = { detect: () => null };
