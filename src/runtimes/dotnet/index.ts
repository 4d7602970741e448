// PLACEHOLDER
import type { Runtime } from '../../model/code.ts';
export const dotnet: Runtime = { detect: () => null };
