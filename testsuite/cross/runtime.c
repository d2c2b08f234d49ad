/* The part of the fuzzer's runtime that the address generator uses, for boards with no operating
   system. Prints each test's name and a hash of its trials. */

#include "runtime.h"

#include <stdio.h>

static uint32_t state, hash;
static struct {
  unsigned char *begin;
  size_t size;
} regions[4];
static int region_count;

static uint32_t random_bits(void) { return (state = state * 1664525 + 1013904223) >> 8; }
long draw(long low, long high) { return low + (long)(random_bits() % (uint32_t)(high - low + 1)); }
void observe(uint64_t value) { hash = (hash ^ hash >> 15 ^ (uint32_t)value) * 0x9e3779b1 + 1; }

void adopt(void *object, size_t size, enum contents contents) {
  (void)contents;
  regions[region_count].begin = object;
  regions[region_count++].size = size;
  for (size_t i = 0; i < size; i++)
    ((unsigned char *)object)[i] = (unsigned char)(random_bits() >> 16);
}

int main(void) {
  for (const struct test *test = tests; test->name; test++) {
    state = hash = 0;
    for (int trial = 0; trial < test->trials; trial++) {
      region_count = 0;
      test->driver();
      for (int r = 0; r < region_count; r++)
        for (size_t i = 0; i < regions[r].size; i++)
          observe(regions[r].begin[i]);
    }
    printf("%s %08lx\n", test->name, (unsigned long)hash);
  }
  return 0;
}
