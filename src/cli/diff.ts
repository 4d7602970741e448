// PLACEHOLDER
import type { Command } from 'commander';
export function addDiffCommand(_program: Command): void {}
