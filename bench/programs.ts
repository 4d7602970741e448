// The programs to profile: our own small loops, and real compilers with thousands of warm functions.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, input, repository, run, toolchains } from './measure.ts';

const SPLIT = join(repository, 'test/live/programs/split');
export const NO_BUILD_SERVERS = ['--disable-build-servers', '-p:UseSharedCompilation=false'];

/** A round takes about 50 µs. */
export function nodeLoop(rounds: number): Command {
  return ['node', join(SPLIT, 'split.mjs'), `${rounds}`];
}

export function cLoop(rounds: number): Command {
  const folder = input('c-loop', (cwd) => run(['gcc', '-O2', '-o', 'split', join(SPLIT, 'split.c')], { cwd }));
  return [join(folder, 'split'), `${rounds}`];
}

function dotnetProject(): string {
  return input('dotnet-loop', (cwd) => {
    cpSync(SPLIT, cwd, { recursive: true });
    run(['dotnet', 'build', '-c', 'Release', '-o', 'out', ...NO_BUILD_SERVERS], { cwd });
  });
}

export function dotnetLoop(rounds: number): Command {
  return ['dotnet', join(dotnetProject(), 'out/Split.dll'), `${rounds}`];
}

/** MSBuild and the C# compiler, each in its own process. */
export function dotnetBuild(): Command {
  return ['dotnet', 'build', join(dotnetProject(), 'Split.csproj'), '--no-incremental', ...NO_BUILD_SERVERS];
}

/** TypeScript 5, which is written in JavaScript, checks its own and the browser's declarations, and lowers a script. */
export function typescriptCompiler(): Command {
  const folder = input('typescript', (cwd) => run(['npm', 'install', '--prefix', cwd, 'typescript@5.9'], { cwd }));
  const [tsc, ...sources] = ['tsc.js', 'typescript.d.ts', '_tsserver.js'].map((name) =>
    join(folder, 'node_modules/typescript/lib', name),
  );
  return ['node', tsc!, '--allowJs', '--target', 'es2017', '--typeRoots', 'none', '--outDir', 'lowered', ...sources];
}

/** javac compiles the JDK's own HTTP client. */
export function javac(): Command {
  const jdk = join(toolchains, 'jdk21');
  const folder = input('jdk-source', (cwd) => {
    run([join(jdk, 'bin/jar'), 'xf', join(jdk, 'lib/jvm/lib/src.zip'), 'java.net.http'], { cwd });
  });
  return [join(jdk, 'bin/javac'), '-nowarn', '-d', 'classes', '--module-source-path', folder, '-m', 'java.net.http'];
}
