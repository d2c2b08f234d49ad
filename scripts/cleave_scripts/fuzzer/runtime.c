/* Runs the trials of a test, and prints a hash for each. */

#include "runtime.h"
#include "system.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#ifndef TRACE
#define TRACE 0
#endif

enum {
  MARGIN_BYTES = 64, /* Watched on both sides of a buffer, for stray stores. */
  LARGEST_INDEX = ARENA_BYTES < 1 << 20 ? 8000 : 120000,
  MOST_ITERATIONS = ARENA_BYTES < 1 << 20 ? 10000 : 80000,
  MOST_ATTEMPTS = 30
};

enum ending { RUNNING, CHECK_FAILED, REJECTED };

struct region {
  char *begin, *end;
  enum contents contents;
};

char pointer_pool[sizeof pointer_pool];
static uint64_t random_state;
static int attempt;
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

long draw_lanes(void) {
  const long lanes = 2L << draw(0, attempt < 8 ? 5 : 2);
  return one_in(2) ? draw(0, 3 * lanes) : lanes * draw(1, lanes < 32 ? 5 : 2) + draw(-1, 1);
}

long traced(const char *name, long value) {
  if (TRACE)
    printf("\n  %s = %ld", name, value);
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
  longjmp(trial_end, CHECK_FAILED);
}

void require(int condition) {
  if (!condition)
    longjmp(trial_end, REJECTED);
}

void iterate(void) { require(++trial.iterations <= MOST_ITERATIONS); }

void touch(int slot, double index) {
  require(index >= -LARGEST_INDEX && index <= LARGEST_INDEX);
  long *first = &trial.touched[slot].first, *end = &trial.touched[slot].end;
  const long at = (long)index;
  if (*first == *end)
    *first = *end = at;
  if (at < *first)
    *first = at;
  if (at >= *end)
    *end = at + 1;
}

void *if_touched(int slot, void *object) {
  return trial.touched[slot].first == trial.touched[slot].end ? NULL : object;
}

void touch_checked(int slot, double index) {
  if (index >= 0 && index <= LARGEST_INDEX)
    touch(slot, index);
}

long draw_length(int slot) {
  long *first = &trial.touched[slot].first, *end = &trial.touched[slot].end;
  if (*end == 0 || draw(0, 99) >= trial.short_percent) {
    /* Indices past the largest were not touched, so they must fail their check. */
    long slack = one_in(2) ? 0 : draw(0, 9);
    return *end + slack > LARGEST_INDEX ? *end : *end + slack;
  }
  *end = one_in(2) ? *end - 1 : draw(0, *end - 1);
  if (*first > *end)
    *first = *end;
  return *end;
}

/* Between -1 and 1, with every bit of the significand in use. */
static double random_real(void) { return (double)(int64_t)random_bits() * 0x1p-63; }

static float short_real(void) { return (float)(int8_t)random_bits() * 0x1p-7f; }

static int holds_floats(enum contents contents) {
  return contents == FLOATS || contents == SHORT_FLOATS;
}

static int holds_doubles(enum contents contents) {
  return contents == DOUBLES || contents == SHORT_DOUBLES;
}

/* How many bytes to take at once, with LEFT to go. */
static size_t unit_of(enum contents contents, ptrdiff_t left) {
  if (contents == BYTES)
    return left < 8 ? 1 : 8;
  return holds_doubles(contents) ? 8 : 4;
}

void adopt(void *object, size_t size, enum contents contents) {
  char *const begin = object, *const end = begin + size;
  trial.regions[trial.region_count++] = (struct region){begin, end, contents};
  for (char *at = begin; at < end; at += unit_of(contents, end - at)) {
    if (holds_floats(contents))
      *(float *)at = contents == FLOATS ? (float)random_real() : short_real();
    else if (holds_doubles(contents))
      *(double *)at = contents == DOUBLES ? random_real() : short_real();
    else if (contents == INDICES)
      *(int *)at = (int)draw(0, INDEX_RANGE - 1);
    else if (end - at >= 8)
      memcpy(at, &(uint64_t){random_bits()}, 8);
    else
      *at = (char)random_bits();
  }
}

static void observe_region(const struct region *region) {
  const enum contents contents = region->contents;
  for (char *at = region->begin; at < region->end; at += unit_of(contents, region->end - at)) {
    uint64_t bits;
    if (holds_floats(contents))
      observe_real(*(float *)at);
    else if (holds_doubles(contents))
      observe_real(*(double *)at);
    else if (contents == INDICES)
      observe((uint64_t) * (int *)at);
    else if (region->end - at >= 8)
      observe(*(uint64_t *)memcpy(&bits, at, 8));
    else
      observe((uint64_t)*at);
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
  require(slot < SLOTS && end - first < ARENA_BYTES / 4 - 2 * MARGIN_BYTES);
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

void *unobserved(int slot, size_t size) {
  return one_in(3) ? arenas[slot] : arenas[slot] + ARENA_BYTES - size;
}

/* Returns 0 if the driver rejected its draws. */
static int run_attempt(const struct test *test) {
  memset(&trial, 0, sizeof trial);
  trial.overlap_percent = one_in(3) ? draw(30, 90) : 0;
  trial.short_percent = one_in(3) ? draw(20, 60) : 0;
  switch (setjmp(trial_end)) {
  case CHECK_FAILED:
    return 1;
  case REJECTED:
    return 0;
  default:
    return test->driver();
  }
}

/* Prints "-" if every attempt was rejected. */
static void run_trial(const struct test *test, int number) {
  random_state = (uint64_t)traced("---- trial", number);
  for (const char *letter = test->name; *letter; letter++)
    random_state = mix(random_state + (uint64_t)*letter);
  for (attempt = 0; attempt < MOST_ATTEMPTS; attempt++)
    if (run_attempt(test)) {
      stop_recording();
      for (int i = 0; i < trial.region_count; i++)
        observe_region(&trial.regions[i]);
      printf(" %08x", (unsigned)trial.hash);
      return;
    }
  printf(" -");
}

static void run_test(const struct test *test) {
  printf("%s", test->name);
  for (int number = 0; number < test->trials; number++)
    run_trial(test, number);
  printf("\n");
}

int main(void) {
  setvbuf(stdout, NULL, _IONBF, 0);
  return run_each_test(run_test);
}
