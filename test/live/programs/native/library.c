// `exported` and `hidden` do the same work. Stripping leaves only the first a name.
__attribute__((noinline)) static unsigned hidden(unsigned x, int steps) {
  for (int i = 0; i < steps; i++) x = x * 22695477u + (x >> 7);
  return x;
}

unsigned exported(unsigned x, int steps) {
  x = hidden(x, steps);
  for (int i = 0; i < steps; i++) x = x * 1664525u + (x >> 7);
  return x;
}

unsigned tiny(unsigned x) { return x + 1; }
