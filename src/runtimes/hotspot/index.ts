// PLACEHOLDER
import type { Runtime } from '../../model/code.ts';
export const hotspot: Runtime = { detect: () => null };
