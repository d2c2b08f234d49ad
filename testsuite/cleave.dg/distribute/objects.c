/* Globals, fields, mixed widths, unions and bit-fields. */
/* { dg-do run } */
/* { dg-options "-O2 -fno-strict-aliasing -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

static unsigned first[2700], second[2700];

LOOP_RESTRICT(unsigned, global_arrays) {
  memcpy(second, b, (n + 2) * sizeof *b);
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    first[i] = second[i - 1] + c[i];
    second[i] = c[i] * d[i];
  }
  if (n > 1)
    memcpy(a, first + 1, (n - 1) * sizeof *a);
}

struct particle {
  float position, speed, mass;
};

LOOP(float, fields) {
  struct particle *p = (struct particle *)a;
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    p[i].position = p[i - 1].position * 0.5f + b[i];
    p[i].speed = c[i] / p[i].mass;
  }
}

LOOP(unsigned char, bytes) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*(distributed into 2 loops|reordered the statements)" } */
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * d[i];
  }
}

/* Different starts that overlap all the same. */
LOOP_RESTRICT(unsigned, bytes_within_words) {
  unsigned char *bytes = (unsigned char *)a;
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = a[i - 1] * 3 + b[i];
    bytes[4 * i + 2] = c[i];
  }
}

union word {
  unsigned whole;
  unsigned short half[2];
};

LOOP(unsigned, union_members) {
  union word *w = (union word *)a;
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    w[i].whole = w[i - 1].half[1] * 3 + b[i];
    w[i].half[1] = c[i];
  }
}

struct flags {
  unsigned low : 13, middle : 11, high : 8;
};

LOOP(unsigned, bit_fields) {
  struct flags *f = (struct flags *)a;
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    f[i].low = f[i - 1].low * 3 + f[i - 1].middle;
    f[i].middle = b[i] * 5;
  }
}

LOOP(float, whole_structures) {
  struct particle *p = (struct particle *)a;
  for (int i = 1; i < n; i++) {
    struct particle copy = p[i - 1];
    copy.speed = b[i] * c[i];
    p[i] = copy;
    d[i] = p[i].mass + p[i + 1].speed;
  }
}

struct __attribute__((scalar_storage_order("big-endian"))) wire {
  unsigned value;
};

LOOP(unsigned, reversed_storage) {
  struct wire *w = (struct wire *)b;
  for (int i = 1; i < n; i++) {
    a[i] = w[i - 1].value + c[i];
    w[i].value = c[i] * d[i];
  }
}
