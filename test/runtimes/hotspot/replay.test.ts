import { describe, expect, test } from 'vitest';
import { hotspot } from '../../../src/runtimes/hotspot/index.ts';
import { chainsAt, disagreeingMarks } from './printed.ts';
import { bodyAt, captureNames, Replay } from './replay.ts';

const MILLISECOND = 1e6;

describe.each(captureNames())('%s', (name) => {
  test('gives the identity, scopes and marks that the VM printed', () => {
    const vm = new Replay(name);
    const source = vm.open();
    expect(vm.methods.map(({ tier }) => tier)).toEqual(expect.arrayContaining(['c1 level 3', 'c2 level 4']));
    for (const printed of vm.methods) {
      const { unit } = source.find(printed.address + 8, 0);
      const { compileId, tier, osrBci } = printed;
      expect(unit.identity()).toMatchObject({
        name: expect.stringContaining(`${printed.name}(`),
        compileId,
        tier,
        osrBci,
      });
      expect([unit.address, unit.size]).toEqual([printed.address, printed.hex.length / 2]);
      const { scopes, marks } = bodyAt(source, printed.address);
      expect(printed.chains.length).toBeGreaterThan(5);
      expect(chainsAt(printed, scopes)).toEqual(printed.chains);
      expect(disagreeingMarks(printed, marks)).toEqual([]);
    }
    expect(source.facts()).toEqual({ runtime: vm.runtime, scopesExact: true, notes: [] });
  });

  test('names calls, and the fields, methods and classes that bytecodes refer to', () => {
    const vm = new Replay(name);
    const source = vm.open();
    const bodies = vm.methods.map(({ address }) => bodyAt(source, address));
    expect(bodies.flatMap(({ targets }) => [...targets.values()])).toEqual(
      expect.arrayContaining(['Kinds.leaf(int)', 'itable stub', 'vtable stub', 'UncommonTrapBlob']),
    );
    expect(bodies.flatMap(({ scopes }) => scopes.map(({ bytecode }) => bytecode))).toEqual(
      expect.arrayContaining([
        'putstatic kept',
        'invokeinterface Kinds$Shape.area',
        'invokevirtual Kinds$Base.sides',
        'instanceof Kinds$Square',
        'getfield customized',
      ]),
    );
  });

  test('names interpreter codelets and stubs, and in a stripped build their blob', () => {
    const vm = new Replay(name);
    const source = vm.open();
    for (const [expected, address] of Object.entries(vm.others)) {
      const { unit } = source.find(address, 0);
      expect([unit.identity().name, unit.address]).toEqual([expected, address]);
    }
    const stripped = vm.open({
      symbolAddress: (symbol) => (symbol.startsWith('gHotSpot') ? vm.symbols[symbol] : null),
    });
    expect(stripped.find(vm.others.call_stub, 0).unit.identity().name).toMatch(/^StubRoutines|stubs/i);
  });
});

describe('a method that is freed', () => {
  /** Finds the header of a captured method by its compile id, and samples the method once. */
  function sampledMethod() {
    const vm = new Replay('jdk21-x64');
    const source = vm.open();
    const { address, compileId } = vm.methods.at(-1);
    const structs = vm.structs();
    const idField = structs.place('nmethod::_compile_id');
    let blob = address - (address % 8);
    while (vm.read(blob + idField, 4)?.readInt32LE() !== compileId) blob -= 8;
    bodyAt(source, address);
    const poll = (milliseconds) => {
      vm.time = milliseconds * MILLISECOND;
      source.refresh();
    };
    return {
      vm,
      address,
      compileId,
      poll,
      idAt: (milliseconds) => source.find(address, milliseconds * MILLISECOND)?.unit.identity().compileId ?? null,
      free: () => vm.write(blob - structs.sizeOf('HeapBlock') + structs.place('HeapBlock::Header::_used'), [0]),
      replace: () => vm.write(blob + idField, [0x39, 0x30, 0, 0]),
    };
  }

  test('and replaced gives neither name to a sample from between the two looks', () => {
    const { poll, idAt, replace } = sampledMethod();
    replace();
    poll(10);
    expect(idAt(5)).toBeNull();
    poll(20);
    expect(idAt(15)).toBe(12345);
    expect(idAt(5)).toBeNull();
  });

  test('and replaced still answers for the time in which it was seen', () => {
    const { poll, idAt, replace, compileId } = sampledMethod();
    poll(10);
    expect(idAt(5)).toBe(compileId);
    replace();
    poll(20);
    expect([idAt(5), idAt(15), idAt(20)]).toEqual([compileId, null, 12345]);
  });

  test('keeps its last samples while its code is still in place', () => {
    const { poll, idAt, free, compileId } = sampledMethod();
    free();
    poll(10);
    expect(idAt(5)).toBe(compileId);
  });

  test('loses them once other code has been there', () => {
    const { vm, address, poll, idAt, free } = sampledMethod();
    free();
    vm.write(address + 20, [1, 2, 3, 4]);
    poll(10);
    expect(idAt(5)).toBeNull();
  });

  test('just before the VM exits leaves the last samples unresolved', () => {
    const { vm, poll, idAt, replace } = sampledMethod();
    replace();
    poll(10);
    expect(idAt(10)).toBe(12345);
    vm.alive = false;
    poll(20);
    expect(idAt(15)).toBeNull();
  });
});

test('code that was sampled before still answers after the VM has exited, and other code does not', () => {
  const vm = new Replay('jdk25-x64');
  const source = vm.open();
  const [seen, unseen] = vm.methods;
  const body = bodyAt(source, seen.address);
  vm.alive = false;
  source.refresh();
  expect(bodyAt(source, seen.address + 4, MILLISECOND)).toBe(body);
  expect(source.find(vm.others['interpreter: imul'], MILLISECOND).unit.identity().name).toBe('interpreter: imul');
  expect(source.find(unseen.address, MILLISECOND)).toBeNull();
});

test('after attaching, nothing is claimed of the time before the first look', () => {
  const vm = new Replay('jdk17-x64');
  vm.time = 100;
  const source = vm.open({ launched: false });
  expect(source.find(vm.methods[0].address, 99)).toBeNull();
  expect(source.find(vm.methods[0].address, 100)).not.toBeNull();
});

describe('a VM that cannot be read names nothing, and says why', () => {
  function expectNote(vm, source, pattern) {
    expect(source.find(vm.methods[0].address, 0)).toBeNull();
    expect(source.facts()).toMatchObject({ scopesExact: null, notes: [expect.stringMatching(pattern)] });
    expect(source.threadRole('C2 CompilerThre')).toBe('compiler');
  }

  test('a field has another name', () => {
    const vm = new Replay('jdk25-x64');
    const block = [...vm.blocks.values()].find((bytes) => bytes.includes('_log2_segment_size'));
    block.write('X', block.indexOf('_log2_segment_size'));
    expectNote(vm, vm.open(), /HotSpot 25.*not understood.*CodeHeap::_log2_segment_size/);
  });

  test('it is not HotSpot', () => {
    const vm = new Replay('jdk25-x64');
    expectNote(vm, vm.open({ symbolAddress: () => null }), /not HotSpot/);
  });

  test('its memory is closed', () => {
    const vm = new Replay('jdk25-x64');
    vm.alive = false;
    expectNote(vm, vm.open(), /could not be read/);
  });
});

test("the user's own options come last, where they win", () => {
  const options = (env, fullStacks) => hotspot.environment({ env, fullStacks }).JAVA_TOOL_OPTIONS;
  expect(options({}, false)).toBe('-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints');
  expect(options({ JAVA_TOOL_OPTIONS: '-Da="b c"' }, true)).toMatch(/Safepoints -XX:\+PreserveFramePointer -Da="b c"$/);
});
