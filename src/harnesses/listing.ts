import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { HotasmError } from '../model/errors.ts';
import type { BenchmarkCase, Command, PrepareOptions } from './harness.ts';
import { tailOf } from './output-tail.ts';
import { runTool } from './tool.ts';

export const DEFAULT_TIMEOUT_SECONDS = 120;

/** What a harness says of a case. */
export interface ListedCase {
  /** With its namespace or package. */
  method: string;
  parameters: Record<string, string>;
  /** What else may set it apart, by label: its job or its mode. */
  variant?: Record<string, string>;
  dropsOutliers: boolean;
}

/** What a harness's `list` command writes. `refused` says what is wrong with the user's arguments or declarations. */
export type Listing<Case> = { cases: Case[] } | { refused: string };

/** Runs a command that writes a listing to `file`. */
export async function writeListing(
  path: string,
  { command, env, cwd }: Command,
  file: string,
  { env: userEnv, signal, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: PrepareOptions,
): Promise<void> {
  rmSync(file, { force: true });
  const { output, timedOut } = await runTool(command, { env: { ...userEnv, ...env }, cwd, signal, timeoutSeconds });
  if (existsSync(file)) return;
  const cause = timedOut
    ? `did not finish loading in ${timeoutSeconds} s. If its set-up needs longer, raise --timeout.`
    : 'could not be loaded:';
  throw new HotasmError('failure', `${basename(path)} ${cause}\n${tailOf(output)}`.trim());
}

/** `whenEmpty` says what a benchmark looks like. */
export function readListing<Case extends ListedCase>(file: string, whenEmpty: string): Case[] {
  const listing: Listing<Case> = JSON.parse(readFileSync(file, 'utf8'));
  if ('refused' in listing) throw new HotasmError('input', listing.refused.trim());
  if (listing.cases.length === 0) throw new HotasmError('input', whenEmpty);
  return listing.cases;
}

/** For each item, whether another item with the same `key` has a different `detail`. */
function differs<T>(items: readonly T[], key: (item: T) => string, detail: (item: T) => string): boolean[] {
  const details = new Map<string, Set<string>>();
  for (const item of items) details.set(key(item), (details.get(key(item)) ?? new Set()).add(detail(item)));
  return items.map((item) => details.get(key(item))!.size > 1);
}

/** Names each case as briefly as keeps it apart from the others: `Copy.CopyN(n: 200)`. */
export function nameCases(listed: readonly ListedCase[]): BenchmarkCase[] {
  const short = ({ method }: ListedCase): string => method.split('.').slice(-2).join('.');
  const needsNamespace = differs(listed, short, ({ method }) => method);
  const needsVariant = differs(
    listed,
    ({ method }) => method,
    ({ variant }) => JSON.stringify(variant),
  );
  const uses = new Map<string, number>();
  return listed.map((item, index) => {
    const method = needsNamespace[index] ? item.method : short(item);
    const parameters = { ...item.parameters, ...(needsVariant[index] && item.variant) };
    const values = Object.entries(parameters).map(([label, value]) => `${label}: ${value}`);
    const name = values.length > 0 ? `${method}(${values.join(', ')})` : method;
    // Different objects can print alike.
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    return { name: use > 1 ? `${name} #${use}` : name, method, parameters, index, dropsOutliers: item.dropsOutliers };
  });
}
