// PLACEHOLDER
import type { Finding } from '../../model/finding.ts';
import type { Profile } from '../../model/profile.ts';
/** All findings, most important first. */
export function findingsOf(_profile: Profile): Finding[] {
  return [];
}
