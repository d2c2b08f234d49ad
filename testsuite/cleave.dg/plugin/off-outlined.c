/* CLEAVE_OFF reaches the functions that GCC makes of a marked one. Each unmarked twin shows that
   the loop would otherwise be changed there. */
/* { dg-do compile { target { x86_64-*-linux* aarch64*-*-linux* } } } */
/* { dg-options "-O2 -fopenmp -fopenacc -ftree-parallelize-loops=2 -fipa-cp-clone" } */
/* { dg-additional-options "-fplugin-arg-cleave-force -fplugin-arg-cleave-disable=address" } */
#include <cleave.h>

float table[512][512], sums[512], weights[512];

#define NEST(rows)                                                                                 \
  for (int j = 0; j < 512; j++) {                                                                  \
    float sum = 0;                                                                                 \
    for (int k = 0; k < rows; k++)                                                                 \
      sum += weights[k] * table[k][j];                                                             \
    sums[j] = sum;                                                                                 \
  }

#define BY_GCC(mark, name) mark void name(void) { NEST(512) }
BY_GCC(, by_gcc)               /* { dg-optimized "cleave:" } */
BY_GCC(CLEAVE_OFF, by_gcc_off) /* { dg-bogus "cleave:" } */

#define REGION(mark, name, pragma) mark void name(int n) { _Pragma(pragma) { NEST(n) } }
REGION(, parallel, "omp parallel")               /* { dg-optimized "cleave:" } */
REGION(CLEAVE_OFF, parallel_off, "omp parallel") /* { dg-bogus "cleave:" } */
REGION(, task, "omp task")                       /* { dg-optimized "cleave:" } */
REGION(CLEAVE_OFF, task_off, "omp task")         /* { dg-bogus "cleave:" } */
REGION(, target, "omp target")                   /* { dg-optimized "cleave:" } */
REGION(CLEAVE_OFF, target_off, "omp target")     /* { dg-bogus "cleave:" } */
REGION(, serial, "acc serial")                   /* { dg-optimized "cleave:" } */
REGION(CLEAVE_OFF, serial_off, "acc serial")     /* { dg-bogus "cleave:" } */

/* Cloned for its constant argument. */
#define CLONED(mark, name)                                                                         \
  mark static void name(int n) { NEST(n) }                                                         \
  void name##_caller(void) { name(300); name(300); }
CLONED(__attribute__((noinline)), cloned) /* { dg-optimized "cleave:" } */
CLONED(CLEAVE_OFF, cloned_off)            /* { dg-bogus "cleave:" } */

/* Its first test may be inlined, and the rest then becomes a function. */
#define SPLIT(mark, name)                                                                          \
  mark void name(int n) { if (__builtin_expect(n > 9, 0)) { NEST(n) NEST(n - 1) } }                \
  void name##_caller(int n) { name(n); name(n + 1); }
SPLIT(, split)               /* { dg-optimized "cleave:" } */
SPLIT(CLEAVE_OFF, split_off) /* { dg-bogus "cleave:" } */

#ifdef __x86_64__
#define VERSIONS __attribute__((target_clones("avx2", "default")))
#else
#define VERSIONS
#endif
BY_GCC(VERSIONS, versions)                /* { dg-optimized "cleave:" } */
BY_GCC(VERSIONS CLEAVE_OFF, versions_off) /* { dg-bogus "cleave:" } */
