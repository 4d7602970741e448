import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The first Debian release with Node 20. */
const SUITE = 'trixie';
const PACKAGES = ['linux-image-arm64', 'busybox', 'util-linux', 'nodejs', 'openjdk-21-jre-headless'];
const UNUSED = ['usr/lib/modules', 'usr/share/doc', 'usr/share/man', 'usr/share/locale'];

/** Downloads through this machine's own Debian mirror, with an apt state that leaves the machine's alone. */
function download(state: string): string[] {
  const query = ['indextargets', '--format', '$(REPO_URI)', 'Label: Debian'];
  const [mirror] = execFileSync('apt-get', query, { encoding: 'utf8' }).split('\n');
  if (!mirror) throw new Error('This needs a Debian machine on which `apt-get update` has run.');
  for (const folder of ['lists/partial', 'archives/partial']) mkdirSync(join(state, folder), { recursive: true });
  const keyring = '/usr/share/keyrings/debian-archive-keyring.gpg';
  writeFileSync(join(state, 'sources.list'), `deb [signed-by=${keyring}] ${mirror} ${SUITE} main\n`);
  writeFileSync(join(state, 'status'), '');
  const settings = {
    'APT::Architecture': 'arm64',
    'APT::Architectures': 'arm64',
    'Dir::State': state,
    'Dir::State::status': join(state, 'status'),
    'Dir::Cache': state,
    'Dir::Etc::SourceList': join(state, 'sources.list'),
    'Dir::Etc::SourceParts': '-',
    'Debug::NoLocking': 'true',
  };
  const options = Object.entries(settings).flatMap((setting) => ['-o', setting.join('=')]);
  const apt = (...words: string[]): unknown =>
    execFileSync('apt-get', ['-qq', ...options, ...words], { stdio: 'inherit' });
  apt('update');
  apt('install', '--yes', '--download-only', '--no-install-recommends', ...PACKAGES);
  const archives = join(state, 'archives');
  return readdirSync(archives).flatMap((name) => (name.endsWith('.deb') ? join(archives, name) : []));
}

/** Unpacks an arm64 Debian with Node and Java into `root`, and moves its kernel to `kernel`. */
export function makeDebianRoot(root: string, kernel: string, aptState: string): void {
  const packages = download(aptState);
  rmSync(root, { recursive: true, force: true });
  mkdirSync(root);
  for (const file of packages) execFileSync('dpkg-deb', ['--extract', file, root]);
  for (const name of ['bin', 'lib', 'sbin']) {
    rmSync(join(root, name), { recursive: true, force: true });
    symlinkSync(`usr/${name}`, join(root, name));
  }
  const image = readdirSync(join(root, 'boot')).find((name) => name.startsWith('vmlinuz'))!;
  renameSync(join(root, 'boot', image), kernel);
  for (const folder of UNUSED) rmSync(join(root, folder), { recursive: true, force: true });
}
