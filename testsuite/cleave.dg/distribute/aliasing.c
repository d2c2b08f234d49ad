/* What restrict and types say about one iteration does not hold across iterations. */
/* { dg-do run } */
/* { dg-options "-O3 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

static inline void step(unsigned *restrict out, unsigned *restrict next, const unsigned *restrict in,
                        unsigned value) {
  *out = *in * 3;
  *next = value * 5;
}

/* The pointers are distinct within each call, yet one call reads what the last one wrote. */
LOOP_RESTRICT(unsigned, restrict_of_an_inlined_call) {
  unsigned *volatile hidden = a;
  unsigned *same = hidden;
  for (int i = 1; i < n; i++)
    step(&b[i], &a[i], &same[i - 1], b[i - 1] + c[i]);
}

/* Each element is read as an integer and then reused as a float, one iteration later. */
LOOP_RESTRICT(unsigned, reused_storage) {
  void *volatile hidden = a;
  float *reused = hidden;
  for (int i = 1; i < n; i++) {
    reused[i - 1] = (c[i] & 255) * 0.5f;
    b[i] = b[i - 1] * 3 + a[i];
  }
}

/* The stores may change the scale, so it is not an invariant. */
LOOP(unsigned, invariant_may_be_stored) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = b[i - 1] + d[3];
    b[i] = c[i] * d[3];
  }
}

/* An index array may lead anywhere in the array that the other statement writes. */
LOOP_RESTRICT(unsigned, gather_from_the_output) {
  for (int i = 0; i < n; i++) {
    b[i] = a[c[i] & 127] + 1;
    a[i] = b[i] * 3 + d[i];
  }
}

/* The local lives for one iteration, and its clobber is a store. */
LOOP(unsigned, local_array_in_the_body) {
  for (int i = 1; i < n; i++) {
    unsigned pair[2] = {c[i], d[i]};
    a[i] = a[i - 1] * 3 + pair[c[i] & 1];
    b[i] = pair[d[i] & 1] * 5;
  }
}
