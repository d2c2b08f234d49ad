/* Loops whose order can be observed are refused, even under force. */
/* { dg-do compile } */
/* { dg-options "-O2 -Wall -Wextra -fplugin-arg-cleave-force" } */
/* GCC 11 itself crashes when it makes a memcpy of the loop with a computed goto. */
/* { dg-additional-options "-fno-tree-loop-distribute-patterns" } */
#include <setjmp.h>

void effect(void);
__attribute__((pure)) int peek(void);

void with_volatile(int n, int *restrict a, int *restrict b, volatile int *port) {
  for (int i = 1; i < n; i++) { /* { dg-missed "cleave: .*volatile" } */
    a[i] = b[i - 1] + *port;
    b[i] = i * 3;
  }
}

void with_call(int n, int *restrict a, int *restrict b) {
  for (int i = 1; i < n; i++) { /* { dg-missed "cleave: .*call" } */
    a[i] = b[i - 1];
    effect();
    b[i] = i * 3;
  }
}

void with_asm(int n, int *restrict a, int *restrict b) {
  for (int i = 1; i < n; i++) { /* { dg-missed "cleave: .*asm" } */
    a[i] = b[i - 1];
    __asm__ volatile("");
    b[i] = i * 3;
  }
}

void with_atomic(int n, int *restrict a, int *restrict b, int *counter) {
  for (int i = 1; i < n; i++) { /* { dg-missed "cleave: .*__atomic_store" } */
    a[i] = b[i - 1];
    b[i] = i * 3;
    __atomic_store_n(counter, i, __ATOMIC_RELEASE);
  }
}

/* A pure function may read either array. */
void with_pure_call(int n, int *a, int *b) {
  for (int i = 1; i < n; i++) { /* { dg-bogus "cleave: .*into . loops" } */
    a[i] = peek();
    b[i] = peek();
  }
}

void with_break(int n, int *restrict a, int *restrict b, const int *restrict c) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1];
    if (c[i] < 0)
      break;
    b[i] = i * 3;
  }
}

void with_setjmp(int n, int *restrict a, int *restrict b, jmp_buf place) {
  for (volatile int i = 1; i < n; i++) {
    a[i] = b[i - 1];
    if (setjmp(place))
      effect();
    b[i] = i * 3;
  }
}

void with_computed_goto(int n, int *restrict a, int *restrict b, const int *restrict c) {
  static void *const next[] = {&&store, &&skip};
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1];
    goto *next[c[i]];
  store:
    b[i] = i * 3;
  skip:;
  }
}

void irreducible(int n, int *restrict a, int *restrict b, const int *restrict c) {
  int i = 1;
  if (c[0])
    goto middle;
  for (; i < n; i++) {
    a[i] = b[i - 1];
  middle:
    b[i] = i * 3;
  }
}

/* { dg-missed "cleave: .*more than one exit" "" { target *-*-* } 0 } */
/* { dg-bogus "optimized: cleave: .*(distributed|split|peeled)" "" { target *-*-* } 0 } */
