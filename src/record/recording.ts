import { HotasmError } from '../model/errors.ts';
import type { Recording, RecordingOptions } from './types.ts';

/** Throws where nothing can be recorded, with what works instead. */
export function requireRecordingPlatform(): void {
  if (process.platform === 'linux' && ['x64', 'arm64'].includes(process.arch)) return;
  throw new HotasmError(
    'failure',
    `Recording needs Linux on x64 or arm64, and this is ${process.platform} on ${process.arch}. Record in WSL 2, ` +
      'a container or CI; `hotasm report` and `hotasm diff` open the profile here.',
  );
}

/** Starts a program, or attaches to one, and samples it until `finish`. */
export async function startRecording(options: RecordingOptions): Promise<Recording> {
  requireRecordingPlatform();
  const { LiveRecording } = await import('./live-recording.ts');
  return LiveRecording.start(options);
}
