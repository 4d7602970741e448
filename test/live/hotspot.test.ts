import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { chainsAt, disagreeingMarks, KINDS_OPTIONS, printedMethods } from '../runtimes/hotspot/printed.ts';
import { scratchFolder } from '../support/cli.ts';
import { testWith, tool } from '../support/toolchains.ts';
import { classPath, JDKS, recorded, shareOf, stacksOf } from './hotspot-support.ts';

/** The VM patches calls, the pointers that go with them, its entry and its barriers after it has printed them. */
function mayBePatched({ flow, marks, mnemonic, offset, operands }, entries) {
  const nearEntry = entries.some((entry) => offset >= entry && offset < entry + 8);
  const isBarrier = mnemonic === 'cmp' && operands[0].base?.name === 'r15';
  return (
    flow === 'call' || marks.includes('embedded-pointer') || nearEntry || isBarrier || /^(nop|jmp)$/.test(mnemonic)
  );
}

describe.each(JDKS)('%s', (java) => {
  const test = testWith([java, 'javac']);

  test('shows the hot loop of an array maximum, with the inlined helper above its caller', async () => {
    const { profile, stdout } = await recorded(['--', tool(java), ...classPath(), 'Max', '300000']);
    expect(profile).toMatchObject({ scopesExact: true, runtime: expect.stringMatching(`HotSpot ${java.slice(3, 5)}`) });
    expect(profile.unresolvedPercent).toBeLessThanOrEqual(1);
    const [hottest] = profile.functions;
    expect(hottest).toMatchObject({ name: expect.stringMatching(/^Max\.ma/), tier: 'c2 level 4' });

    const inHelper = hottest.listing.instructions.filter(({ scopes }) => scopes[0]?.method === 'Max.bigger(int, int)');
    expect(inHelper.reduce((sum, { shares }) => sum + shares[0].ofFunction, 0)).toBeGreaterThan(10);
    for (const { scopes } of inHelper) {
      expect(scopes.slice(0, 2)).toMatchObject([
        { file: 'Max.java', line: 9, text: 'return a > b ? a : b;' },
        { method: 'Max.max()', line: 15, text: 'best = bigger(best, data[i] ^ best);' },
      ]);
    }
    expect(stdout).toMatch(/Region 1.*Max\.ma[\s\S]*loop[\s\S]*Max\.bigger:9.*Max\.max:15/);
    // Compiled code keeps no frame pointer, so nothing may be claimed of its callers.
    const throughCompiled = stacksOf(profile).filter(({ names }) => names[0].startsWith('Max.'));
    expect(new Set(throughCompiled.map(({ names }) => names.length))).toEqual(new Set([1]));
  });

  test('agrees with PrintAssembly on bytes, scopes and marks, and names every kind of code', async () => {
    const log = join(scratchFolder(), 'vm.log');
    const printing = ['-XX:CompileCommand=print,Kinds::*', '-XX:+LogVMOutput', '-XX:-DisplayVMOutput'];
    const options = [...KINDS_OPTIONS, ...printing, `-XX:LogFile=${log}`, ...classPath()];
    const { profile } = await recorded(['--', tool(java), ...options, 'Kinds', '30000']);

    const pairs = printedMethods(readFileSync(log, 'utf8')).flatMap((printed) => {
      const func = profile.functions.find(({ compileId, listing }) => compileId === printed.compileId && listing);
      return func ? { func, printed } : [];
    });
    expect(new Set(pairs.map(({ func }) => func.source))).toEqual(new Set(['c1', 'c2']));
    expect(pairs.flatMap(({ printed }) => printed.chains).length).toBeGreaterThan(100);
    let [compared, differing] = [0, 0];
    for (const { func, printed } of pairs) {
      const { code, instructions } = func.listing;
      expect(func).toMatchObject({ address: printed.address, tier: printed.tier, osrBci: printed.osrBci });
      expect(func.name.split('(')[0]).toBe(printed.name);
      expect(chainsAt(printed, code.scopes)).toEqual(printed.chains);
      expect(disagreeingMarks(printed, code.marks)).toEqual([]);
      const bytes = Buffer.from(printed.hex, 'hex');
      expect(code.bytes.length).toBe(bytes.length);
      const changed = instructions.filter(({ offset, length }) => {
        return Buffer.compare(code.bytes.subarray(offset, offset + length), bytes.subarray(offset, offset + length));
      });
      compared += instructions.length;
      differing += changed.length;
      if (func.source === 'c2') expect(changed.filter((row) => !mayBePatched(row, code.entries))).toEqual([]);
    }
    expect(differing / compared).toBeLessThan(0.15);

    expect(profile.unresolvedPercent).toBeLessThanOrEqual(1);
    const names = profile.functions.map(({ name }) => name);
    const kinds = ['itable stub', 'vtable stub', 'I2C/C2I adapters', 'interpreter: imul'];
    expect(names).toContainEqual(expect.stringMatching(/^jint_disjoint_arraycopy(_avx3)?$/));
    expect(names).toEqual(expect.arrayContaining(kinds));
    expect(profile.functions).toContainEqual(
      expect.objectContaining({ name: 'Runtime.maxMemory()', tier: 'native wrapper' }),
    );
    const rows = pairs.flatMap(({ func }) => func.listing.instructions);
    expect(rows.map(({ target }) => target)).toEqual(
      expect.arrayContaining(['Kinds.leaf(int)', 'Kinds.interpreted(int)', 'itable stub', 'UncommonTrapBlob']),
    );
    expect(rows.map(({ bytecode }) => bytecode)).toEqual(
      expect.arrayContaining(['putstatic kept', 'invokeinterface Kinds$Shape.area', 'anewarray StringBuilder']),
    );
    expect(profile.threads).toContainEqual(expect.objectContaining({ name: 'C2 CompilerThre', role: 'compiler' }));
    expect(shareOf(profile, ({ source }) => source === 'libjvm.so')).toBeGreaterThan(0);
  });
});
