import { homedir } from 'node:os';

const ownHome = homedir().replace(/\/+$/, '');
const homes = [ownHome.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'), '/(?:home|Users)/[^/\\s]+', '/root'].filter(Boolean);
const HOME_FOLDER = new RegExp(`(?<![\\w.~-])(?:${homes.join('|')})(?![^/\\s:])`, 'g');

/** Replaces home folders by `~`, so that a profile that is passed on does not name its user. */
export function withoutHome(text: string): string {
  return text.includes('/') ? text.replace(HOME_FOLDER, '~') : text;
}
