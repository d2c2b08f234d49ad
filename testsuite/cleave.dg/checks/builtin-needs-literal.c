/* This builds only because GCC knows the loop's bound and unrolls it. */
/* { dg-options "-O3 -mssse3 -msse4.2 -Wall -Wextra" } */
/* { dg-skip-if "needs x86 intrinsics" { ! x86_64-*-* } } */
#include <immintrin.h>

__m128i u[8], w[9];

void shifted(int n, int cap) {
  for (int i = 0; i < n; i++) { /* { dg-missed "may need the constant that unrolling would give" } */
    if (i >= cap)
      __builtin_abort();
    u[i] = _mm_alignr_epi8(w[i], w[i + 1], i);
  }
}

/* No unrolling could make this argument a constant. */
unsigned checksum(const unsigned *words, int n, int cap) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: removed 1 check" } */
    if (i >= cap)
      __builtin_abort();
    sum = _mm_crc32_u32(sum, words[i]);
  }
  return sum;
}
