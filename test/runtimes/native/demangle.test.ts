import { expect, test } from 'vitest';
import { readableName } from '../../../src/runtimes/native/demangle.ts';

test.each([
  ['memcpy', 'memcpy'],
  ['_Znot_mangled', '_Znot_mangled'],
  ['_ZN3foo3barEi', 'foo::bar(int)'],
  ['_Z3maxIiET_S0_S0_', 'max<int>(int, int)'],
  ['_ZN3foolsEi', 'foo::operator<<(int)'],
  ['_ZN12_GLOBAL__N_13barEv', '(anonymous namespace)::bar()'],
  ['_ZN3foo4nameB5cxx11Ev', 'foo::name()'],
  ['_ZN3foo3barEi.cold', 'foo::bar(int) [clone .cold]'],
  ['_ZNSt6vectorISt4pairIllESaIS1_EE9push_backERKS1_', 'std::vector<…>::push_back(std::pair<…> const&)'],
  ['_ZN4core3fmt5write17h0123456789abcdefE', 'core::fmt::write'],
  ['_RNvNtCs1234_7mycrate3foo3bar', 'mycrate::foo::bar'],
])('%s reads as %s', (symbol, name) => {
  expect(readableName(symbol)).toBe(name);
});

test('a symbol that is nested too deeply stays as it is, and later ones are still read', () => {
  const deep = `_Z1f${'P'.repeat(16_000)}i`;
  expect(readableName(deep)).toBe(deep);
  expect(readableName('_ZN3foo3barEi')).toBe('foo::bar(int)');
});

test('a short symbol that stands for a terabyte of text stays as it is, and later ones are still read', () => {
  const doublings = Array.from(
    { length: 35 },
    (_, level) => `S0_I${`S${(level + 1).toString(36).toUpperCase()}_`.repeat(2)}E`,
  );
  const huge = `_Z1f1A1BIS_S_E${doublings.join('')}`;
  expect(readableName(huge)).toBe(huge);
  expect(readableName(`_Z1f1A${'S_'.repeat(30)}`)).toBe('f(…)');
});
