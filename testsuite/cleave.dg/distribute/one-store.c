/* The stores of one iteration to one element become one store. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -fplugin-arg-cleave-force -fplugin-arg-cleave-dump=distribute" } */
#include "../support/kernels.h"

LOOP(unsigned, overwritten) {
  for (int i = 0; i < n; i++) {
    a[i] = b[i] + 1;
    d[i] = c[i];
    a[i] = a[i] * 3 + b[i + 1];
  }
}

LOOP(float, improved) {
  for (int i = 0; i < n; i++) {
    a[i] = b[i];
    if (c[i] > a[i])
      a[i] = c[i];
    if (d[i] > a[i])
      a[i] = d[i];
  }
}

LOOP(unsigned, in_each_arm) {
  for (int i = 0; i < n; i++)
    if (b[i] & 4) {
      a[i] = 1;
      d[i] = b[i];
    } else if (b[i] & 8) {
      a[i] = 2;
      c[i] = b[i];
    } else {
      a[i] = b[i];
    }
}

/* Near miss: in one iteration the load between them sees the first store. */
LOOP(unsigned, seen_between) {
  for (int i = 0; i < n; i++) {
    a[i] = b[i];
    c[i] = a[n - 1 - i];
    a[i] = d[i];
  }
}

/* Near miss: where neither condition holds, nothing is stored. */
LOOP(unsigned, sometimes_neither) {
  for (int i = 0; i < n; i++) {
    if (b[i] & 4)
      a[i] = c[i];
    if (d[i] & 8)
      a[i] = d[i];
  }
}

/* Near miss: the load finds the old value where the first store was skipped. */
LOOP(unsigned, read_anyway) {
  for (int i = 0; i < n; i++) {
    if (b[i] & 4)
      a[i] = b[i];
    c[i] = d[i];
    a[i] += 5;
  }
}

/* One for each of the first three, and two for each near miss. */
/* { dg-final { scan-tree-dump-times ": store 'a' object" 9 "cleave-distribute" { target lp64 } } } */
