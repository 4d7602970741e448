import { HotasmError } from '../model/errors.ts';
import type { Report } from '../model/profile.ts';
import { encodeReport } from '../storage/encode.ts';
import { createFile, replaceFile } from '../storage/files.ts';
import { tell } from './messages.ts';
import { fileStemOf, isOneOf, type Output, requireWritable } from './output.ts';

/** `keep` names the benchmark or the program, which the profile must not overwrite. */
export function requireSavable(save: string | undefined, keep: readonly string[] = []): void {
  if (save && isOneOf(save, keep)) {
    throw new HotasmError('input', `The profile would overwrite ${save}. Give --save another name.`);
  }
  requireWritable(save ?? 'profile.hotasm', '--save');
}

/** Saves to `save`, or else to a new file here that is named after `name`. */
export async function saveProfile(report: Report, save: string | undefined, name: string): Promise<void> {
  const bytes = await encodeReport(report);
  if (save !== undefined) replaceFile(save, bytes);
  tell(`Saved ${save ?? createFile(fileStemOf(name), '.hotasm', bytes)}`);
}

/** Prints the report and saves the profile. Neither waits for a slow reader, and a failure of one spares the other. */
export async function reportAndSave(
  report: Report,
  output: Output,
  save: string | undefined,
  name: string,
): Promise<void> {
  const rendered = output.report(report);
  const saved = Promise.allSettled([rendered]).then(() => saveProfile(report, save, name));
  const results = await Promise.allSettled([rendered.then(({ written }) => written), saved]);
  const [failure, another] = results.flatMap((result) =>
    result.status === 'rejected' ? [result.reason as Error] : [],
  );
  if (another) tell(another.message);
  if (failure) throw failure;
}
