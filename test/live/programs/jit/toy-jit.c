// Usage: toy-jit <dump|bare|map|reused-map> <millions of steps>. A JIT that emits counting loops and announces them.
// `first` and then `second` run at one address, for 1 and 2 parts of the time. `late` runs for 1 part, and is announced
// only after a third of that. `bare` is a dump without code bytes; `map` gives `second` an address of its own.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#ifdef __x86_64__
// loop: imul eax, eax; dec rdi; jnz loop; ret
static const uint8_t LOOP[] = {0x0f, 0xaf, 0xc0, 0x48, 0xff, 0xcf, 0x75, 0xf8, 0xc3};
enum { MACHINE = 62, SECOND_INSTRUCTION = 3 };
#else
// loop: mul w1, w1, w1; subs x0, x0, #1; b.ne loop; ret
static const uint32_t LOOP[] = {0x1b017c21, 0xf1000400, 0x54ffffc1, 0xd65f03c0};
enum { MACHINE = 183, SECOND_INSTRUCTION = 4 };
#endif

static FILE *out;
static int is_map, is_bare;

static uint64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000ull + time.tv_nsec;
}

static void put32(uint32_t value) { fwrite(&value, 4, 1, out); }
static void put64(uint64_t value) { fwrite(&value, 8, 1, out); }
static void put_string(const char *text) { fwrite(text, strlen(text) + 1, 1, out); }

static void announce(const char *name, uint8_t *code, uint64_t time) {
  static uint64_t index;
  uint64_t address = (uintptr_t)code;
  if (is_map) {
    fprintf(out, "%lx %zx %s\n", address, sizeof LOOP, name);
    return;
  }
  put32(2), put32(32 + 2 * (16 + sizeof "toy.src")), put64(time), put64(address), put64(2);
  put64(address), put32(7), put32(0), put_string("toy.src");
  put64(address + SECOND_INSTRUCTION), put32(8), put32(0), put_string("toy.src");
  put32(0), put32(56 + strlen(name) + 1 + (is_bare ? 0 : sizeof LOOP)), put64(time), put32(getpid()), put32(getpid());
  put64(address), put64(address), put64(sizeof LOOP), put64(index++), put_string(name);
  if (!is_bare) fwrite(code, sizeof LOOP, 1, out);
}

static uint64_t emit(uint8_t *code) {
  memcpy(code, LOOP, sizeof LOOP);
  __builtin___clear_cache((char *)code, (char *)code + sizeof LOOP);
  return now();
}

static void run(uint8_t *code, long steps) { ((void (*)(long))code)(steps); }

int main(int count, char **arguments) {
  if (count != 3) return 2;
  is_map = strstr(arguments[1], "map") != NULL;
  is_bare = strcmp(arguments[1], "bare") == 0;
  long part = atol(arguments[2]) * 1000000 / 4;
  char path[64];
  sprintf(path, is_map ? "/tmp/perf-%d.map" : "jit-%d.dump", getpid());
  out = fopen(path, "w+");
  printf("ready %d\n", getpid());
  if (!is_map) {
    mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(out), 0);
    put32(0x4a695444), put32(1), put32(40), put32(MACHINE), put32(0), put32(getpid()), put64(now()), put64(0);
  }
  uint8_t *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  announce("first", code, emit(code));
  fflush(out);
  run(code, part);

  uint8_t *second = strcmp(arguments[1], "map") == 0 ? code + 64 : code;
  announce("second", second, emit(second));
  fflush(out);
  run(second, 2 * part);

  uint64_t emitted = emit(code + 128);
  run(code + 128, part / 3);
  announce("late", code + 128, emitted);
  fflush(out);
  run(code + 128, part - part / 3);
  return fclose(out);
}
