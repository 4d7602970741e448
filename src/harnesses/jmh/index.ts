import { basename, delimiter, dirname, join } from 'node:path';
import { unlessFresh, withCacheFolder } from '../cache.ts';
import type { Built, Harness, PrepareOptions } from '../harness.ts';
import { nameCases, readListing, writeListing } from '../listing.ts';
import { expandClasspath, resolveJmh } from './classpath.ts';
import { compile } from './compile.ts';
import { findJdk } from './jdk.ts';

/** Of a jar in Maven's target/ or Gradle's build/libs/. */
const PROJECT_FOLDERS = ['..', '../..'];

/** With the warnings of newer JDKs about JMH's use of Unsafe. */
const ROUTINE_OUTPUT =
  /^(# (?! )|Iteration +\d|<\/?(failure|stdout|stderr)|Benchmark had encountered|WARNING: .*(Unsafe|jmh|maintainers))/;

async function build(path: string, folder: string, options: PrepareOptions): Promise<Built> {
  const { classpath: given, harnessArguments = [], runtimeFlags = [] } = options;
  const jdk = findJdk(options);
  const isJar = /\.jar$/i.test(path);
  const libraries = given ? expandClasspath(given) : isJar ? [] : await resolveJmh(options);
  const classpath = isJar ? [path, ...libraries] : libraries;
  const { version, sourceRoot } = await compile(jdk, path, classpath, folder, options);
  const host = (flags: readonly string[], task: readonly string[]): string[] => [
    ...[jdk.java, ...flags, '-cp', [join(folder, 'classes'), ...classpath].join(delimiter)],
    ...['HotasmHost', ...task, ...harnessArguments],
  ];

  const whenEmpty =
    `${basename(path)} has no @Benchmark method${harnessArguments.length > 0 ? ' that the arguments after -- select' : ''}.` +
    (isJar ? " A jar must have been built with JMH's annotation processor." : '');
  // JMH's cases are fixed when they are compiled, so a repeated run need not start a JVM to learn them.
  const listed = await withCacheFolder(['JMH cases', version, ...harnessArguments], options.signal, async (cache) => {
    const listing = join(cache, 'cases.json');
    await unlessFresh(join(cache, 'stamp'), [], () =>
      writeListing(path, { command: host(['-XX:TieredStopAtLevel=1'], ['list', listing]) }, listing, options),
    );
    return readListing(listing, whenEmpty);
  });
  return {
    cases: nameCases(listed),
    sourceRoots: isJar ? PROJECT_FOLDERS.map((up) => join(dirname(path), up)) : [sourceRoot],
    routineOutput: ROUTINE_OUTPUT,
    command: ({ index }, { folder: own, brief }) => ({
      command: host(
        // Java ignores TMPDIR.
        [`-Djava.io.tmpdir=${own}`],
        ['run', String(index), String(brief), String(runtimeFlags.length), ...runtimeFlags],
      ),
    }),
  };
}

export const harness: Harness = { name: 'JMH', build };
