/* Runs the nest that its argument names. Prints a hash of the arrays after one call, and then the
   seconds that a call takes. */
#include "driver.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_ARRAYS = 32, TIMINGS = 3 };
static const double SHORTEST_TIMING = 1e-3;

static uint32_t next_random(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

static size_t element_size(const struct array *array) {
  return array->contents == DOUBLES ? 8 : array->contents == PERCENTS ? 1 : 4;
}

/* Real numbers are near 1, so that no nest meets a subnormal one, which is slow. */
static void *filled(const struct array *array) {
  void *data = malloc(array->count * element_size(array));
  for (size_t i = 0; i < array->count; i++) {
    uint32_t bits = next_random();
    switch (array->contents) {
    case FLOATS: ((float *)data)[i] = 0.5 + bits * 0x1p-32; break;
    case DOUBLES: ((double *)data)[i] = 0.5 + bits * 0x1p-32; break;
    case WORDS: ((uint32_t *)data)[i] = bits; break;
    case PERCENTS: ((uint8_t *)data)[i] = bits % 100; break;
    case INDICES: ((int *)data)[i] = bits % array->count; break;
    }
  }
  return data;
}

static void *rows_of(const struct array *array, char *data) {
  size_t count = array->count / array->pitch;
  void **rows = malloc(count * sizeof *rows);
  for (size_t i = 0; i < count; i++)
    rows[i] = data + i * array->pitch * element_size(array);
  return rows;
}

static uint64_t hashed(uint64_t hash, const char *data, size_t bytes) {
  for (uint32_t word; bytes >= sizeof word; bytes -= sizeof word, data += sizeof word) {
    memcpy(&word, data, sizeof word);
    hash = (hash ^ word) * 0x100000001b3u;
  }
  return hash;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static double seconds_for(const struct nest *nest, void **arguments, long calls) {
  double start = now();
  while (calls--)
    nest->call(arguments);
  return now() - start;
}

int main(int argc, char **argv) {
  const struct nest *nest = nests;
  while (nest->name && (argc != 2 || strcmp(nest->name, argv[1])))
    nest++;
  if (!nest->name) {
    fprintf(stderr, "expected the name of a nest, such as %s\n", nests->name);
    return 2;
  }
  void *data[MOST_ARRAYS], *arguments[MOST_ARRAYS];
  for (int i = 0; nest->arrays[i].count; i++) {
    data[i] = filled(&nest->arrays[i]);
    arguments[i] = nest->arrays[i].pitch ? rows_of(&nest->arrays[i], data[i]) : data[i];
  }
  nest->call(arguments);
  uint64_t hash = 0;
  for (int i = 0; nest->arrays[i].count; i++)
    hash = hashed(hash, data[i], nest->arrays[i].count * element_size(&nest->arrays[i]));

  long calls = 1;
  double best;
  while ((best = seconds_for(nest, arguments, calls)) < SHORTEST_TIMING)
    calls *= 2;
  for (int i = 1; i < TIMINGS; i++) {
    double seconds = seconds_for(nest, arguments, calls);
    best = seconds < best ? seconds : best;
  }
  printf("%016" PRIx64 " %g\n", hash, best / calls);
}
