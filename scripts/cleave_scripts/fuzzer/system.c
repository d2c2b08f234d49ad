#define _GNU_SOURCE

#include "system.h"
#include "runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *arenas[SLOTS];

#ifdef __linux__

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FENCE_BYTES = 1 << 16, CPU_SECONDS = 4 };

static void *map(size_t size, int protection, int flags) {
  void *memory = mmap(NULL, size, protection, flags | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    perror("cannot map the buffers");
    exit(1);
  }
  return memory;
}

int run_each_test(void (*run)(const struct test *)) {
  const size_t stride = ARENA_BYTES + FENCE_BYTES;
  char *memory = map(SLOTS * stride + FENCE_BYTES, PROT_NONE, MAP_PRIVATE);
  for (int slot = 0; slot < SLOTS; slot++) {
    arenas[slot] = memory + FENCE_BYTES + slot * stride;
    mprotect(arenas[slot], ARENA_BYTES, PROT_READ | PROT_WRITE);
  }
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  /* One child runs test after test. If it dies, the next child starts after the test that did it. */
  for (volatile int *next = map(sizeof *next, PROT_READ | PROT_WRITE, MAP_SHARED);
       tests[*next].name; ++*next) {
    const pid_t child = fork();
    for (; child == 0 && tests[*next].name; ++*next) {
      setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {CPU_SECONDS, 0}}, NULL);
      run(&tests[*next]);
    }
    if (child == 0)
      _exit(0);
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
      perror("cannot run a test");
      return 1;
    }
    if (!tests[*next].name)
      break;
    if (WIFSIGNALED(status))
      printf(" died:signal-%d\n", WTERMSIG(status));
    else
      printf(" died:status-%d\n", WEXITSTATUS(status));
  }
  return 0;
}

#else

int run_each_test(void (*run)(const struct test *)) {
  static _Alignas(16) char memory[SLOTS][ARENA_BYTES];
  for (int slot = 0; slot < SLOTS; slot++)
    arenas[slot] = memory[slot];
  for (const struct test *test = tests; test->name; test++)
    run(test);
  return 0;
}

#endif

#if defined __linux__ && (defined __x86_64__ || defined __i386__)

/* The device is kept inaccessible. A fault opens it for one instruction, under the trap flag. */

enum { TRAP_FLAG = 0x100, WRITE_FAULT = 2, WIDEST_ACCESS = 8 };

static size_t recorded_bytes;
static char *accessed;
static uint64_t accesses;

static void protect_device(int protection) { mprotect((void *)DEVICE, recorded_bytes, protection); }

static size_t bytes_accessed(void) {
  const size_t left = (size_t)((char *)DEVICE + recorded_bytes - accessed);
  return left < WIDEST_ACCESS ? left : WIDEST_ACCESS;
}

static void before_access(int number, siginfo_t *fault, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  const uintptr_t offset = (uintptr_t)fault->si_addr - DEVICE;
  if (offset >= recorded_bytes) {
    signal(number, SIG_DFL);
    return;
  }
  observe(traced(registers[REG_ERR] & WRITE_FAULT ? "writes at" : "reads at", (long)offset));
  observe(registers[REG_ERR] & WRITE_FAULT);
  protect_device(PROT_READ | PROT_WRITE);
  accessed = fault->si_addr;
  memcpy(accessed, &(uint64_t){++accesses * 0x9e3779b97f4a7c15}, bytes_accessed());
  registers[REG_EFL] |= TRAP_FLAG;
}

static void after_access(int number, siginfo_t *trap, void *context) {
  (void)number, (void)trap;
  uint64_t value = 0;
  memcpy(&value, accessed, bytes_accessed());
  observe(value);
  protect_device(PROT_NONE);
  ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
}

void record_device(size_t size) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = before_access, .sa_flags = SA_SIGINFO}, 0);
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = after_access, .sa_flags = SA_SIGINFO}, 0);
  recorded_bytes = size;
  accesses = 0;
  protect_device(PROT_NONE);
}

void stop_recording(void) {
  if (recorded_bytes)
    protect_device(PROT_READ | PROT_WRITE);
  recorded_bytes = 0;
}

#else

void record_device(size_t size) { (void)size; }
void stop_recording(void) {}

#endif
