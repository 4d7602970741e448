import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { HotasmError } from '../../model/errors.ts';
import { withCacheFolder } from '../cache.ts';
import type { PrepareOptions } from '../harness.ts';
import { tailOf } from '../output-tail.ts';
import { findProgram, runTool } from '../tool.ts';

const JMH_VERSION = '1.37';
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>hotasm</groupId><artifactId>jmh</artifactId><version>1</version><packaging>pom</packaging>
  <dependencies><dependency>
    <groupId>org.openjdk.jmh</groupId><artifactId>jmh-generator-annprocess</artifactId><version>${JMH_VERSION}</version>
  </dependency></dependencies>
</project>
`;
const GOAL = 'org.apache.maven.plugins:maven-dependency-plugin:3.5.0:build-classpath';
export const JMH_JARS = 'jmh-core, jmh-generator-annprocess, jopt-simple and commons-math3';

/** The entries of `--classpath` as absolute paths. `lib/*` stands for the jars there, as it does for `java`. */
export function expandClasspath(classpath: string): string[] {
  return classpath
    .split(delimiter)
    .filter(Boolean)
    .flatMap((entry) => {
      const wild = basename(entry) === '*';
      const path = resolve(wild ? dirname(entry) : entry);
      if (!existsSync(path)) throw new HotasmError('input', `${entry} in --classpath does not exist.`);
      if (!wild) return path;
      return readdirSync(path)
        .filter((name) => /\.jar$/i.test(name))
        .map((name) => join(path, name));
    });
}

/** JMH's jars in the user's Maven repository. Maven runs only when they are not there yet. */
export function resolveJmh({ signal, onStage }: PrepareOptions): Promise<string[]> {
  return withCacheFolder(['JMH', POM], signal, async (cache) => {
    const answer = join(cache, 'classpath');
    const jars = (): string[] => readFileSync(answer, 'utf8').trim().split(delimiter);
    if (existsSync(answer) && jars().every(existsSync)) return jars();
    const instead = `give --classpath with the jars of ${JMH_JARS}.`;
    const maven = findProgram('mvn');
    if (!maven)
      throw new HotasmError('failure', `Maven is needed to fetch JMH. Install it (apt install maven), or ${instead}`);
    onStage?.('resolving JMH');
    rmSync(answer, { force: true });
    writeFileSync(join(cache, 'pom.xml'), POM);
    const { ok, output } = await runTool([maven, '-B', '-q', '-U', GOAL, '-Dmdep.outputFile=classpath'], {
      cwd: cache,
      signal,
    });
    if (ok) return jars();
    const cause = /\[ERROR\] (.+?)( -> \[Help 1\])?$/m.exec(output)?.[1] ?? tailOf(output);
    throw new HotasmError(
      'failure',
      `Maven could not fetch JMH ${JMH_VERSION}: ${cause}\nCheck the network and ~/.m2/settings.xml, or ${instead}`,
    );
  });
}
