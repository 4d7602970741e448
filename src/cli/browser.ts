import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { tell } from './messages.ts';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' };

export async function showInBrowser(path: string): Promise<void> {
  const opener = process.env.BROWSER || (OPENERS[process.platform] ?? 'xdg-open');
  const child = spawn(opener, [resolve(path)], { stdio: 'ignore', detached: true });
  child.unref();
  await once(child, 'spawn').catch(() => tell(`Could not start ${opener}. Open ${path} yourself, or set BROWSER.`));
}
