// One function for each finding, and near misses. Each runs for the same CPU time.
#include <stdlib.h>
#include <time.h>

#define N 4096
#define KERNEL __attribute__((noipa, optimize("no-tree-vectorize"))) long
#define VECTORIZED __attribute__((noipa, optimize("tree-vectorize"))) long

int a[N], b[N];
unsigned count = N;
long counter, divisor = 7;
struct node { struct node *next; } nodes[N];
void *volatile sink;

static long twice(long x) { return 2 * x; }
long (*callbacks[2])(long) = {twice, twice};

KERNEL scalar(void) { long sum = 0; for (long i = 0; i < count; i++) sum += a[i]; return sum; }
VECTORIZED vector(void) { for (long i = 0; i < N; i++) a[i] ^= b[i]; return 0; }
KERNEL unrolled(void) {
  long sum = 0;
#pragma GCC unroll 4
  for (long i = 0; i < N; i++) sum = sum * 3 + a[i];
  return sum;
}
KERNEL checked(void) {
  long sum = 0;
  for (long i = 0; i < N; i++) {
    unsigned at = b[i];
    if (at >= count) abort();
    sum += a[at];
  }
  return sum;
}
// An unsigned comparison that is no bounds check.
KERNEL filtered(void) {
  long sum = 0;
  for (long i = 0; i < N; i++) if ((unsigned)b[i] < count) sum = sum * 3 + a[b[i]];
  return sum;
}
KERNEL divide(void) { long x = 1; for (long i = 0; i < N; i++) x = (x + 1000003) / divisor; return x; }
// The compiler multiplies instead.
KERNEL divide_by_constant(void) { long x = counter; for (long i = 0; i < N; i++) x = (x + 1000003) / 7; return x; }
KERNEL atomic(void) { for (long i = 0; i < N; i++) __atomic_fetch_add(&counter, 1, __ATOMIC_SEQ_CST); return 0; }
KERNEL chase(void) { long length = 0; for (struct node *at = nodes; at; at = at->next) length++; return length; }
// Some CPUs put all of the call's samples in the callee, so the caller has work of its own.
#define STIR(x) x = x * x ^ i, x = x * x ^ i, x = x * x ^ i, x = x * x ^ i
KERNEL indirect(void) {
  unsigned long x = 0;
  for (long i = 0; i < N; i++) x += callbacks[i & 1](i), STIR(x), STIR(x), STIR(x);
  return x;
}
KERNEL allocate(void) { for (long i = 0; i < N; i++) { sink = malloc(64); free(sink); } return 0; }

#define EACH(f) f(0, 1) f(1, 2) f(2, 3) f(3, 4) f(4, 5) f(5, 6) f(6, 7) f(7, 8) f(8, 9) f(9, 10) f(10, 11) f(11, 12) \
  f(12, 13) f(13, 14) f(14, 15) f(15, 16) f(16, 17) f(17, 18) f(18, 19) f(19, 0)
#define DECLARE(n, next) unsigned long v##n = a[n];
#define MIX(n, next) v##n = v##n * v##next + i;
#define ADD(n, next) + v##n
KERNEL spill(void) { EACH(DECLARE) for (long i = 0; i < N; i++) { EACH(MIX) } return EACH(ADD); }

int main(void) {
  long (*kernels[])(void) = {scalar, vector, unrolled, checked, filtered, divide, divide_by_constant, atomic, chase,
                             indirect, allocate, spill};
  for (int i = 0; i < N; i++) a[i] = b[i] = i * 7 % N, nodes[i].next = i + 1 < N ? &nodes[i + 1] : NULL;
  for (unsigned k = 0; k < sizeof kernels / sizeof *kernels; k++)
    for (clock_t end = clock() + CLOCKS_PER_SEC / 8; clock() < end;)
      for (int round = 0; round < 100; round++) kernels[k]();
}
