import { homedir } from 'node:os';

const ownHome = homedir().replace(/\/+$/, '');
/** As WSL sees it. A Windows user's name may hold spaces. */
const WINDOWS_HOME = '/mnt/[a-z]/Users/(?:[^/\\n]{1,64}(?=/)|[^/\\s]+)';
const homes = [
  ownHome.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'),
  '/(?:home|Users)/[^/\\s]+',
  '/root',
  WINDOWS_HOME,
].filter(Boolean);
const HOME_FOLDER = new RegExp(`(?<![\\w.~-])(?:${homes.join('|')})(?![^/\\s:])`, 'g');

/** Replaces home folders by `~`, so that a profile that is passed on does not name its user. */
export function withoutHome(text: string): string {
  return text.includes('/') ? text.replace(HOME_FOLDER, '~') : text;
}
