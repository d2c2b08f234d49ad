/* Runs each test in a process of its own, and prints a line with a hash for each of its trials. */

#include "runtime.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  SLOTS = 64,
  ARENA_BYTES = 32 << 20,
  FENCE_BYTES = 1 << 16,
  MARGIN_BYTES = 64, /* Watched on both sides of a buffer, for stray stores. */
  LARGEST_INDEX = 120000,
  MOST_ITERATIONS = 200000,
  MOST_ATTEMPTS = 30,
  CPU_SECONDS = 10
};

struct region {
  char *begin, *end;
  enum contents contents;
};

static char *arenas[SLOTS]; /* Each between two unmapped fences. */
static uint64_t random_state;
static int tracing, attempt;
static jmp_buf trial_end;

static struct {
  uint64_t hash;
  long iterations;
  /* Few arrays should break a guard at once, or one of its terms would hide another's absence. */
  long overlap_percent, short_percent;
  struct {
    long first, end;
  } touched[SLOTS];
  struct {
    char *zero, *begin, *end;
  } last_of_family[SLOTS];
  struct region regions[2 * SLOTS];
  int region_count;
} trial;

static uint64_t mix(uint64_t value) {
  value = (value ^ value >> 32) * 0x9e3779b97f4a7c15;
  value = (value ^ value >> 29) * 0xd1342543de82ef95;
  return value ^ value >> 32;
}

static uint64_t random_bits(void) { return mix(random_state += 0x2545f4914f6cdd1d); }
long draw(long low, long high) { return low + (long)(random_bits() % (uint64_t)(high - low + 1)); }
int one_in(long n) { return draw(1, n) == 1; }

long draw_trips(void) {
  const long kind = draw(0, attempt < 8 ? 9 : 4);
  if (kind < 2)
    return draw(0, 6);
  if (kind < 5)
    return draw(7, 100);
  if (kind < 7)
    return (64 << draw(0, 3)) + draw(-3, 5);
  return kind < 9 ? draw(100, 800) : draw(2040, 2600);
}

long draw_side(void) {
  const long kind = draw(0, attempt < 4 ? 11 : attempt < 8 ? 8 : 4);
  if (kind < 1)
    return draw(0, 3);
  if (kind < 5)
    return draw(4, 12);
  if (kind < 9)
    return draw(13, 40);
  return kind < 11 ? draw(41, 140) : draw(250, 300);
}

long traced(const char *name, long value) {
  if (tracing)
    fprintf(stderr, "  %s = %ld\n", name, value);
  return value;
}

void observe(uint64_t value) { trial.hash = mix(trial.hash + value + 1); }

/* Which NaN an operation gives depends on the order of its operands, which GCC may change. */
void observe_real(double value) {
  uint64_t bits = 1;
  if (value == value)
    memcpy(&bits, &value, sizeof bits);
  observe(bits);
}

void fail(int check, long value) {
  observe((uint64_t)traced("failed check", check));
  observe((uint64_t)traced("failed on", value));
  longjmp(trial_end, 1);
}

int iterate(void) { return ++trial.iterations <= MOST_ITERATIONS; }

int touch(int slot, double index) {
  if (index < -LARGEST_INDEX || index > LARGEST_INDEX)
    return 0;
  long *first = &trial.touched[slot].first, *end = &trial.touched[slot].end;
  const long at = (long)index;
  if (*first == *end)
    *first = *end = at;
  if (at < *first)
    *first = at;
  if (at >= *end)
    *end = at + 1;
  return 1;
}

void touch_checked(int slot, double index) {
  if (index >= 0)
    touch(slot, index);
}

long draw_length(int slot) {
  long *first = &trial.touched[slot].first, *end = &trial.touched[slot].end;
  if (*end == 0 || draw(0, 99) >= trial.short_percent)
    return *end + (one_in(2) ? 0 : draw(0, 9));
  *end = one_in(2) ? *end - 1 : draw(0, *end - 1);
  if (*first > *end)
    *first = *end;
  return *end;
}

/* Between -1 and 1, with every bit of the significand in use. */
static double random_real(void) { return (double)(int64_t)random_bits() * 0x1p-63; }

static size_t unit_of(enum contents contents) {
  return contents == BYTES ? 1 : contents == DOUBLES ? 8 : 4;
}

void adopt(void *object, size_t size, enum contents contents) {
  char *begin = object;
  trial.regions[trial.region_count++] = (struct region){begin, begin + size, contents};
  for (char *at = begin; at < begin + size; at += unit_of(contents)) {
    if (contents == FLOATS)
      *(float *)at = (float)random_real();
    else if (contents == DOUBLES)
      *(double *)at = random_real();
    else if (contents == INDICES)
      *(int *)at = (int)draw(0, INDEX_RANGE - 1);
    else
      *at = (char)random_bits();
  }
}

static void observe_region(const struct region *region) {
  for (char *at = region->begin; at < region->end; at += unit_of(region->contents)) {
    if (region->contents == FLOATS)
      observe_real(*(float *)at);
    else if (region->contents == DOUBLES)
      observe_real(*(double *)at);
    else
      observe(region->contents == INDICES ? (uint64_t) * (int *)at : (uint64_t)*at);
  }
}

/* Where element 0 goes, for an array of bytes FIRST to END from it, near the last of its FAMILY. */
static char *place_in_family(int family, long first, long end, long size) {
  char *zero = trial.last_of_family[family].zero;
  char *other_begin = trial.last_of_family[family].begin;
  char *other_end = trial.last_of_family[family].end;
  const long kind = draw(0, 5);
  if (!zero)
    zero = arenas[family] + ARENA_BYTES / 2;
  else if (kind == 0)
    zero = other_end - first + draw(-2, 0) * size;
  else if (kind == 1)
    zero = other_begin - end + draw(0, 2) * size;
  else if (kind == 2)
    zero = other_begin - first + draw(first - end, other_end - other_begin);
  else
    zero += (kind == 3 ? draw(-300, 300) : draw(-4, 4)) * size;
  /* Two elements of one type either coincide or are apart. */
  return zero - (zero - (arenas[family] + ARENA_BYTES / 2)) % size;
}

void *buffer(int slot, enum contents contents, size_t element_size, int family) {
  const long size = (long)element_size;
  const long first = trial.touched[slot].first * size, end = trial.touched[slot].end * size;
  char *arena = arenas[slot];
  char *zero = one_in(3) ? arena - first : arena + ARENA_BYTES - end;
  if (family && draw(0, 99) < trial.overlap_percent) {
    char *near = place_in_family(family, first, end, size);
    /* The outer quarters of an arena are for the array that has its slot. */
    if (near + first > arenas[family] + ARENA_BYTES / 4 &&
        near + end < arenas[family] + ARENA_BYTES / 4 * 3) {
      arena = arenas[family];
      zero = trial.last_of_family[family].zero = near;
      trial.last_of_family[family].begin = zero + first;
      trial.last_of_family[family].end = zero + end;
      traced("shares an arena, at byte", zero - arena - ARENA_BYTES / 2);
    }
  }
  char *from = zero + first == arena ? arena : zero + first - MARGIN_BYTES;
  char *to = zero + end == arena + ARENA_BYTES ? zero + end : zero + end + MARGIN_BYTES;
  adopt(from, (size_t)(to - from), contents);
  return zero;
}

/* Returns 0 if the driver rejected its draws. */
static int run_attempt(const struct test *test) {
  memset(&trial, 0, sizeof trial);
  trial.overlap_percent = one_in(3) ? draw(30, 90) : 0;
  trial.short_percent = one_in(3) ? draw(20, 60) : 0;
  if (setjmp(trial_end))
    return 1;
  return test->driver();
}

/* Prints "-" if every attempt was rejected. */
static void run_trial(const struct test *test, int number) {
  random_state = (uint64_t)traced("---- trial", number);
  for (const char *letter = test->name; *letter; letter++)
    random_state = mix(random_state + (uint64_t)*letter);
  for (attempt = 0; attempt < MOST_ATTEMPTS; attempt++)
    if (run_attempt(test)) {
      for (int i = 0; i < trial.region_count; i++)
        observe_region(&trial.regions[i]);
      printf(" %08x", (unsigned)trial.hash);
      return;
    }
  printf(" -");
}

static void run_test(const struct test *test) {
  printf("%s", test->name);
  const pid_t child = fork();
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS + 1});
    for (int number = 0; number < test->trials; number++)
      run_trial(test, number);
    _exit(0);
  }
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0) {
    perror("cannot run a test");
    exit(1);
  }
  if (WIFSIGNALED(status))
    printf(" died:signal-%d", WTERMSIG(status));
  else if (WEXITSTATUS(status))
    printf(" died:status-%d", WEXITSTATUS(status));
  printf("\n");
}

int main(int argc, char **argv) {
  (void)argv;
  tracing = argc > 1;
  setvbuf(stdout, NULL, _IONBF, 0);
  const size_t stride = ARENA_BYTES + FENCE_BYTES;
  char *memory = mmap(NULL, SLOTS * stride + FENCE_BYTES, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  for (int slot = 0; slot < SLOTS; slot++) {
    arenas[slot] = memory + FENCE_BYTES + slot * stride;
    if (memory == MAP_FAILED || mprotect(arenas[slot], ARENA_BYTES, PROT_READ | PROT_WRITE)) {
      perror("cannot map the buffers");
      return 1;
    }
  }
  for (const struct test *test = tests; test->name; test++)
    run_test(test);
  return 0;
}
