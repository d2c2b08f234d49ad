/* A scalar that crosses the cut is kept in a buffer, one strip at a time. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(float, filter_then_divide) {
  float state = 0;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    state = state * 0.5f + b[i];
    a[i] = state / c[i];
  }
}

LOOP(double, divide_then_filter) {
  double state = 0;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    state = state * 0.5 + b[i] / c[i];
    a[i] = state;
  }
}

LOOP(float, previous_value) {
  float previous = d[0];
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    float product = b[i] * c[i];
    a[i] = (product + previous) * 0.5f;
    previous = product;
  }
}

LOOP_RESTRICT(float, two_previous_values) {
  float last = d[0], before = d[1];
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = (b[i] + last + before) * 0.25f;
    before = last;
    last = b[i];
  }
}

/* The load cannot be repeated in the second loop, since the first overwrites it. */
LOOP(unsigned, load_then_overwrite) {
  unsigned state = 1;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    unsigned old = a[i];
    a[i] = old * 5 + c[i];
    b[i] = state = state * 3 + old;
  }
}

/* The near miss: the division is part of the recurrence. */
LOOP(float, all_in_the_recurrence) {
  float state = 1;
  for (int i = 0; i < n; i++) /* { dg-missed "cleave: loop left alone" } */
    state = 1 / (state + 1);
  a[0] = state;
}
