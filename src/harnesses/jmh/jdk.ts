import { realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { HotasmError } from '../../model/errors.ts';
import type { PrepareOptions } from '../harness.ts';
import { chosenRuntime, findProgram } from '../tool.ts';

export interface Jdk {
  java: string;
  javac: string;
}

/** Changes when any of these files does, without reading them. */
export function fingerprint(paths: readonly string[]): string[] {
  return paths.map((path) => {
    const { size, mtimeMs, ctimeMs } = statSync(path);
    return [path, size, mtimeMs, ctimeMs].join(' ');
  });
}

/** The compiler is the runtime's own where it has one, so that the runtime can load what it makes. */
export function findJdk({ runtime }: PrepareOptions): Jdk {
  const { JAVA_HOME } = process.env;
  const home = JAVA_HOME ? [`${JAVA_HOME}/bin`] : [];
  const java = runtime ? chosenRuntime(runtime) : findProgram('java', home);
  const javac = java && findProgram('javac', [dirname(realpathSync(java)), ...home]);
  if (java && javac) return { java, javac: realpathSync(javac) };
  throw new HotasmError(
    'failure',
    `A Java benchmark needs a JDK, and ${java ? 'javac' : 'java'} was not found. Install one (apt install ` +
      'default-jdk, or https://adoptium.net), and put it on PATH or give its java with --runtime.',
  );
}
