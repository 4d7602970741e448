import type { NativeModule } from './module.ts';

/** Below this share, missing names hide nothing worth the reader's attention. */
const NOTEWORTHY_PERCENT = 2;
const MAX_NOTES = 3;

/** Says, for the modules with the most time in unnamed code, why it has no names and how to get them. */
export function symbolNotes(unnamed: { module: NativeModule; percent: number }[]): string[] {
  return unnamed
    .filter(({ percent }) => percent >= NOTEWORTHY_PERCENT)
    .sort((a, b) => b.percent - a.percent)
    .flatMap(({ module, percent }) => {
      const reason = explain(module);
      return reason ? `${percent.toFixed(1)}% of the samples are in unnamed code of ${module.name}, ${reason}` : [];
    })
    .slice(0, MAX_NOTES);
}

function explain({ name, path, binary, absence, functions }: NativeModule): string | null {
  if (name.startsWith('[')) return null;
  const supply = 'Put the recorded binary in a folder and pass it with --symbols.';
  if (absence === 'different') return `because ${path} is not the file that was recorded. ${supply}`;
  if (!binary) return `because ${path} was not found. ${supply}`;
  if (binary.file?.lost) return 'which was overwritten or deleted during the run. Record again with it left in place.';
  if (!functions?.stripped) return null;
  const buildId = binary.elf.buildId();
  if (buildId === null) return 'which is stripped and has no build id to find symbols by. Use an unstripped build.';
  if (/^lib(coreclr|clrjit|clrgc\w*|System\.[\w.]+)\.so$/.test(name))
    return (
      'which is stripped. Get its symbols with `dotnet tool install -g dotnet-symbol` and ' +
      `\`dotnet-symbol --symbols --output symbols ${path}\`, then run again with \`--symbols symbols\`.`
    );
  return (
    `which is stripped. Install its debug package or run \`debuginfod-find debuginfo ${buildId}\`, ` +
    'or pass the folder of its debug file with --symbols; then run again.'
  );
}
