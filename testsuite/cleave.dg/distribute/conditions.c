/* Bodies with branches. Nothing that the original skips may run. */
/* { dg-do run } */
/* { dg-options "-O3 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(unsigned, conditional_store) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = a[i - 1] * 3 + c[i];
    if (d[i] & 4)
      b[i] = d[i] * 5;
  }
}

LOOP(float, both_arms) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    if (c[i] > 0.5f)
      a[i] = b[i - 1] * 0.5f;
    else
      a[i] = b[i - 1] - d[i];
    b[i] = c[i] * d[i];
  }
}

LOOP_RESTRICT(float, compaction) {
  int kept = 0;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    float distance = b[i] * b[i] + c[i] * c[i];
    d[i] = distance;
    if (distance < 0.5f)
      a[kept++] = distance;
  }
}

/* The first statement changes what the condition read. */
LOOP(unsigned, condition_overwritten) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    if (a[i] & 1) {
      a[i] = c[i] * 6;
      b[i] = b[i - 1] * 3 + d[i];
    }
  }
}

LOOP_RESTRICT(unsigned, guarded_division) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = a[i - 1] * 3 + c[i];
    unsigned divisor = d[i] & 3;
    if (divisor)
      b[i] = c[i] / divisor;
  }
}

LOOP_RESTRICT(unsigned, guarded_load) {
  const unsigned *volatile hidden = m > 0 ? d : NULL;
  const unsigned *maybe = hidden;
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = a[i - 1] * 3 + c[i];
    if (c[i] % 8 < (unsigned)(m > 0 ? m : 0))
      b[i] = maybe[i] + *maybe;
  }
}

LOOP(unsigned, nested_and_continue) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    b[i] = c[i] * 5;
    if (c[i] & 1)
      continue;
    if ((c[i] & 2) || d[i] > 1u << 31)
      a[i] = a[i - 1] + b[i - 1];
    else if (c[i] & 4)
      a[i] = 9;
  }
}

LOOP(unsigned, with_a_switch) {
  for (int i = 1; i < n; i++) { /* { dg-missed "cleave: .*switch" } */
    switch (c[i] % 7) {
    case 0: a[i] = a[i - 1] + 1; break;
    case 1: a[i] = b[i - 1]; break;
    case 2: a[i + 1] ^= 5; break;
    case 4: a[i] *= 3; break;
    case 5: a[i] = d[i]; break;
    }
    b[i] = c[i] * d[i];
  }
}

/* The near miss: the branch closes the cycle. */
LOOP(unsigned, control_cycle) {
  for (int i = 1; i < n; i++) /* { dg-missed "cleave: loop left alone" } */
    if (a[i - 1] & 1)
      a[i] = 6;
}
