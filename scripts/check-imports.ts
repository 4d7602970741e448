// Checks that each room of src/ imports only the rooms that docs/architecture.md allows it.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

/** Besides `model`, which all may import. `cli` and the library entry may import anything. */
const MAY_IMPORT: Record<string, string[]> = {
  model: [],
  formats: [],
  isa: [],
  linux: [],
  runtimes: ['formats'],
  symbolize: ['formats', 'isa', 'runtimes'],
  record: ['formats', 'linux', 'runtimes', 'symbolize'],
  harnesses: ['runtimes'],
  experiment: ['harnesses', 'record', 'compare'],
  storage: ['isa'],
  importers: ['formats', 'isa', 'runtimes', 'symbolize', 'storage'],
  analysis: ['isa'],
  compare: ['isa', 'analysis'],
  view: ['isa', 'analysis'],
  reports: ['isa', 'view', 'analysis'],
  viewer: ['view'],
};
/** In these rooms a folder may import the room's own files and `shared/`, but no other folder. */
const ROOMS_OF_SIBLINGS = ['runtimes', 'harnesses', 'importers', 'isa'];
const IMPORT = /(?:\bfrom|\bimport\(?)\s*'([^'\n]+)'/g;

function violation(file: string, specifier: string): string | null {
  const [room = '', folder, ...deeper] = file.split('/');
  if (specifier === 'koffi') return room === 'linux' ? null : 'only linux may use koffi';
  if (!specifier.startsWith('.') || room === 'cli' || folder === undefined) return null;
  const [toRoom = '', toFolder, ...toDeeper] = join(dirname(file), specifier).split('/');
  if (toRoom !== room) {
    return toRoom === 'model' || MAY_IMPORT[room]?.includes(toRoom) ? null : `${room} may not import ${toRoom}`;
  }
  const betweenFolders = deeper.length > 0 && toDeeper.length > 0 && folder !== toFolder && toFolder !== 'shared';
  return betweenFolders && ROOMS_OF_SIBLINGS.includes(room) ? `${folder} may not import its sibling ${toFolder}` : null;
}

const root = process.argv[2] ?? 'src';
const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) => /\.tsx?$/.test(file));
const problems = files.flatMap((file) =>
  [...readFileSync(join(root, file), 'utf8').matchAll(IMPORT)].flatMap(([, specifier]) => {
    const problem = violation(file, specifier!);
    return problem ? `${relative('.', join(root, file))} imports ${specifier}: ${problem}` : [];
  }),
);
console.log(problems.join('\n') || `The imports of ${files.length} files go in the allowed directions.`);
process.exitCode = problems.length > 0 ? 1 : 0;
