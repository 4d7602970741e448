// Pairs of drawn profiles that the comparison's tests share.
import { compareReports } from '../../src/compare/index.ts';
import { drawnProfile, reportOf } from '../support/profiles.ts';

export const PLAIN_LOOP = `
  xor eax, eax
  5% top: mov ecx, dword [rsi]
  5% add eax, dword [rdi+rcx*4+0x10]
  80% add rsi, 4
  dec edx
  10% jne top
  ret`;

export const CHECKED_LOOP = `
  xor eax, eax
  5% top: mov ecx, dword [rsi]
  20% cmp ecx, dword [rdi+8]
  10% jae fail
  5% add eax, dword [rdi+rcx*4+0x10]
  55% add rsi, 4
  dec edx
  5% jne top
  ret
  fail: call <CORINFO_HELP_RNGCHKFAIL>
  int3`;

export const sumProfile = (code, options = {}, own = {}) => drawnProfile([{ name: 'A.Sum()', code, ...own }], options);

export const compared = (base, next) => compareReports(reportOf(...[base].flat()), reportOf(...[next].flat()));

export const pairOf = (base, next) => compared(base, next).pairs[0];

/** One profile for each time, as the processes of one experiment. */
export const processes = (code, times, options = {}) =>
  times.map((nsPerOp) => sumProfile(code, { nsPerOp, experiment: 'one', ...options }));
