/* A guard calls nothing in libgcc, which kernels and some firmware lack. */
/* { dg-options "-O2 -Wall -Wextra -Wstrict-overflow=3" } */
/* { dg-additional-options "-m32" { target x86_64-*-* } } */

void odd_step(unsigned char *p, unsigned n, unsigned cap) {
  for (unsigned i = 0; i < n; i += 37) {
    if (i + 2 >= cap)
      __builtin_trap();
    p[i] = p[i + 1] + p[i + 2];
  }
}

void even_step(unsigned char *p, unsigned n, unsigned cap) {
  for (unsigned i = 0; i < n; i += 4) { /* { dg-optimized "cleave: removed 1 check" } */
    if (i + 2 >= cap)
      __builtin_trap();
    p[i] = p[i + 1] + p[i + 2];
  }
}

void products(int *p, unsigned rows, unsigned columns, unsigned cap) {
  for (unsigned i = 0; i < rows; i++) /* { dg-optimized "cleave: removed . check" } */
    for (unsigned j = 0; j < columns; j++) {
      if (i * columns + j >= cap)
        __builtin_trap();
      p[i * columns + j] += i;
    }
}

/* { dg-final { scan-assembler-not "__u?(div|mod|mul)\[sd\]i|__aeabi_(u?\[il\]div|lmul)" } } */
