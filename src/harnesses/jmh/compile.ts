import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { builtFile } from '../../model/built-file.ts';
import { HotasmError } from '../../model/errors.ts';
import { digest, unlessFresh, withCacheFolder } from '../cache.ts';
import type { PrepareOptions } from '../harness.ts';
import { buildFailure } from '../source.ts';
import { runTool } from '../tool.ts';
import { JMH_JARS } from './classpath.ts';
import { fingerprint, type Jdk } from './jdk.ts';
import { javaSource, withoutSparePackage } from './source.ts';

const PROCESSOR = 'org.openjdk.jmh.generators.BenchmarkProcessor';
const NO_JMH = new RegExp(`package org\\.openjdk\\.jmh\\.(runner|profile) does not exist|'${PROCESSOR}' not found`);
const MAX_ERROR_LINES = 60;

function filesOf(entry: string): string[] {
  if (!statSync(entry).isDirectory()) return [entry];
  const names = readdirSync(entry, { recursive: true, encoding: 'utf8' });
  return [entry, ...names.filter((name) => name.endsWith('.class')).map((name) => join(entry, name))];
}

export interface Compiled {
  /** Changes with anything that went into the classes. */
  version: string;
  /** It stays in the cache, since a report reads its lines after the run's own folder is gone. */
  sourceRoot: string;
}

/** Compiles the probe, and the user's file if it is source, to `folder`/classes. */
export function compile(
  { javac }: Jdk,
  path: string,
  classpath: readonly string[],
  folder: string,
  { signal, onStage }: PrepareOptions,
): Promise<Compiled> {
  const assets = builtFile('assets/jmh');
  const probe = readdirSync(assets).map((name) => join(assets, name));
  const source = /\.java$/i.test(path) ? javaSource(path, new TextDecoder().decode(readFileSync(path))) : null;
  const key = ['Java', javac, ...classpath, JSON.stringify(source)];
  const inputs = [...fingerprint([javac, ...classpath.flatMap(filesOf)]), ...probe.map((file) => readFileSync(file))];
  return withCacheFolder(key, signal, async (cache) => {
    const classes = join(cache, 'classes');
    const copy = join(cache, 'source', source?.file ?? '');
    await unlessFresh(join(cache, 'stamp'), inputs, async () => {
      onStage?.('building');
      rmSync(classes, { recursive: true, force: true });
      for (const made of [classes, dirname(copy)]) mkdirSync(made, { recursive: true });
      if (source) writeFileSync(copy, source.text);
      const { ok, output } = await runTool(
        [
          ...[javac, '-J-XX:TieredStopAtLevel=1', '-J-XX:+UseSerialGC', '-J-Duser.language=en', '-g', '-nowarn'],
          ...['-encoding', 'UTF-8', '-d', classes, '-cp', classpath.join(delimiter), ...probe],
          ...(source ? ['-processor', PROCESSOR, copy] : ['-proc:none']),
        ],
        { cwd: cache, signal },
      );
      if (ok) return;
      if (NO_JMH.test(output)) {
        const lacking = source ? '--classpath lacks JMH' : `${basename(path)} does not contain JMH`;
        throw new HotasmError('input', `${lacking}. Give --classpath with the jars of ${JMH_JARS}.`);
      }
      const errors = withoutSparePackage(output.replaceAll(copy, path));
      throw buildFailure(path, errors.trim().split('\n').slice(0, MAX_ERROR_LINES).join('\n'));
    });
    cpSync(classes, join(folder, 'classes'), { recursive: true });
    return { version: digest([...key, ...inputs]), sourceRoot: join(cache, 'source') };
  });
}
