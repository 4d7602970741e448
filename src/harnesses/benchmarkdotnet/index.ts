// PLACEHOLDER
import type { Harness } from '../harness.ts';
export const harness = {} as Harness;
