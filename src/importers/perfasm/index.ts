// PLACEHOLDER
import type { TextFormat } from '../shared/reader.ts';
export const perfasm: TextFormat = {
  recognises: () => false,
  reader: () => {
    throw new Error('not built yet');
  },
};
