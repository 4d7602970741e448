import { requireMatch } from '../../analysis/selection.ts';
import type { Profile, Report } from '../../model/profile.ts';
import type { ReportOptions } from '../../model/report-options.ts';
import { flatTree } from './flat.ts';
import { type Tree, treeOfStacks } from './tree.ts';

export function treesOf({ profiles }: Report, options: ReportOptions): { profile: Profile; tree: Tree }[] {
  requireMatch(profiles, options);
  return profiles.map((profile) => ({
    profile,
    tree: profile.stacks ? treeOfStacks(profile, profile.stacks, options.function) : flatTree(profile, options),
  }));
}
