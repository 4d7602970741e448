// `heavy` does three times the work of `light`. The argument is the number of rounds, of about 50 µs each.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) unsigned light(unsigned x, int steps) {
  for (int i = 0; i < steps; i++) x = x * 1664525u + (x >> 7);
  return x;
}

__attribute__((noinline)) unsigned heavy(unsigned x, int steps) {
  for (int i = 0; i < steps; i++) x = x * 22695477u + (x >> 7);
  return x;
}

int main(int argc, char **argv) {
  unsigned x = 1;
  for (long round = atol(argv[1]); round > 0; round--) x = heavy(light(x, 10000), 30000);
  printf("done %u\n", x);
}
