#include "support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t hash, hashed_bytes;

void require(int succeeded, const char *what) {
  if (!succeeded) {
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
  }
}

void *read_array(const char *path, size_t size, size_t *count) {
  FILE *file = fopen(path, "rb");
  require(file && fseek(file, 0, SEEK_END) == 0, path);
  *count = ftell(file) / size;
  rewind(file);
  void *data = malloc(*count * size);
  require(fread(data, size, *count, file) == *count, path);
  fclose(file);
  return data;
}

double uniform(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state >> 11) * 0x1p-52 - 1;
}

double *random_doubles(size_t count) {
  double *values = malloc(count * sizeof *values);
  for (size_t i = 0; i < count; i++)
    values[i] = uniform();
  return values;
}

double *random_symmetric(size_t n) {
  double *a = random_doubles(n * n);
  for (size_t i = 0; i < n; i++) {
    for (size_t j = 0; j < i; j++)
      a[i * n + j] = a[j * n + i];
    a[i * n + i] += n;
  }
  return a;
}

static void mix(uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
  hash ^= hash >> 32;
}

void digest(const void *data, size_t bytes) {
  const unsigned char *next = data;
  hashed_bytes += bytes;
  for (uint64_t word; bytes >= sizeof word; bytes -= sizeof word, next += sizeof word) {
    memcpy(&word, next, sizeof word);
    mix(word);
  }
  while (bytes--)
    mix(*next++);
}

/* A workload that computed nothing prints nothing, which the benchmark takes as a failure. */
__attribute__((destructor)) static void print_digest(void) {
  if (hashed_bytes)
    printf("%016" PRIx64 " of %" PRIu64 " bytes\n", hash, hashed_bytes);
}
