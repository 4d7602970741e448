// PLACEHOLDER
import type { Report } from '../../model/profile.ts';
import type { ImportOptions, Input } from '../input.ts';
export async function importPerfData(_input: Input, _options: ImportOptions): Promise<Report> {
  throw new Error('not built yet');
}
