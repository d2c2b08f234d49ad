/* With fused multiply-add on, data whose products are exact must give equal results. */
/* { dg-do run } */
/* { dg-options "-O3 -ffp-contract=fast -save-temps -Wall -Wextra" } */
/* { dg-additional-options "-march=x86-64-v3" { target avx2_runtime } } */
/* { dg-additional-options "-fplugin-arg-cleave-force" { target { ! vect_float } } } */
#include "../support/kernels.h"

LOOP_RESTRICT(float, exact_products) {
  for (int i = 0; i < n; i++) {
    c[i] = (int)(c[i] * 64);
    d[i] = (int)(d[i] * 64);
  }
  b[0] = 1;
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = b[i - 1] * 3 + c[i];
    b[i] = c[i] - d[i] * d[i];
  }
}

/* { dg-final { scan-assembler {vfn?madd[0-9]+ps} { target avx2_runtime } } } */
/* { dg-final { scan-assembler {fml[as]\tv[0-9]+\.4s} { target aarch64*-*-* } } } */
