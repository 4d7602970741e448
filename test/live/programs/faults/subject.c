// Programs for the recorder to cope with; the first argument chooses one. Work is measured in CPU time.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double cpu_milliseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

#define SPINNER(name, factor)                                         \
  __attribute__((noinline)) void name(double milliseconds) {          \
    volatile unsigned x = 1;                                          \
    for (double end = cpu_milliseconds() + milliseconds; cpu_milliseconds() < end;) \
      for (int i = 0; i < 100000; i++) x = x * factor + 1;            \
  }
SPINNER(first, 3)
SPINNER(second, 5)

static void say(const char *word) {
  printf("%s %d\n", word, getpid());
  fflush(stdout);
}

static pthread_barrier_t all_started;
static void *work_with_others(void *unused) {
  pthread_barrier_wait(&all_started);
  second(6);
  return NULL;
}

static void *doze(void *unused) {
  for (;;) usleep(1000);
}

static volatile sig_atomic_t received;
static void count(int signal) { received++; }

int main(int argc, char **argv) {
  const char *mode = argv[1];
  if (!strcmp(mode, "phases")) {
    first(atof(argv[2]));
    say("ready");
    second(atof(argv[3]));
    say("done");
  } else if (!strcmp(mode, "stubborn")) {
    signal(SIGINT, SIG_IGN);
    first(200);
    say("ready");
    second(60000);
  } else if (!strcmp(mode, "crash")) {
    first(200);
    *(volatile int *)0 = 1;
  } else if (!strcmp(mode, "threads")) {
    pthread_t threads[500];
    pthread_barrier_init(&all_started, NULL, 500);
    first(1000);
    for (int i = 0; i < 500; i++) pthread_create(&threads[i], NULL, work_with_others, NULL);
    for (int i = 0; i < 500; i++) pthread_join(threads[i], NULL);
  } else if (!strcmp(mode, "children")) {
    first(1000);
    for (int i = 0; i < 200; i++) {
      if (fork() == 0) return execl(argv[0], argv[0], "phases", "0", "15", NULL);
      wait(NULL);
    }
  } else if (!strcmp(mode, "sleepers")) {
    pthread_t thread;
    for (int i = 0; i < 8; i++) pthread_create(&thread, NULL, doze, NULL);
    first(1000);
  } else if (!strcmp(mode, "signals")) {
    int signals[] = {SIGUSR1, SIGSEGV, SIGTRAP, SIGCHLD, SIGRTMIN + 2};
    for (int i = 0; i < 5; i++) signal(signals[i], count);
    for (int i = 0; i < 1000; i++) {
      first(0.2);
      raise(signals[i % 5]);
    }
    printf("received %d\n", received);
  }
}
