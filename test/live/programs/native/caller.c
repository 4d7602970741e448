// Spends its time where the first argument says, for as many rounds as the second says.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

unsigned exported(unsigned x, int steps);
unsigned tiny(unsigned x);

int main(int argc, char **argv) {
  static char buffer[1 << 16];
  struct timespec now;
  int zero = open("/dev/zero", O_RDONLY);
  unsigned x = 1;
  for (long round = atol(argv[2]); round > 0; round--) {
    if (!strcmp(argv[1], "library")) x = exported(x, 20000);
    if (!strcmp(argv[1], "plt")) for (int i = 0; i < 20000; i++) x = tiny(x);
    if (!strcmp(argv[1], "vdso")) for (int i = 0; i < 2000; i++) clock_gettime(CLOCK_MONOTONIC, &now);
    if (!strcmp(argv[1], "kernel")) for (int i = 0; i < 40; i++) x += read(zero, buffer, sizeof buffer);
  }
  return 0;
}
