import { requireRecordingPlatform } from '../recording.ts';
import { type Check, check } from './check.ts';
import { toolchainChecks } from './toolchains.ts';

export interface Diagnosis {
  canRecord: boolean;
  checks: Check[];
}

/** Finds what works on this machine, and changes nothing. */
export async function diagnose(): Promise<Diagnosis> {
  try {
    requireRecordingPlatform();
  } catch (error) {
    const platform = check('Samplers', 'platform', 'missing', process.platform, (error as Error).message);
    return { canRecord: false, checks: [platform] };
  }
  const { machineChecks } = await import('./machine.ts');
  const machine = await machineChecks();
  const canRecord = machine.some(({ name, status }) => ['perf', 'ptrace'].includes(name) && status === 'ok');
  return { canRecord, checks: [...machine, ...(await toolchainChecks())] };
}
