/* Past a limit the check stays, and a remark names the limit. */
/* { dg-options "-O2 -fplugin-arg-cleave-max-prover-steps=3" } */
void fail(void) __attribute__((noreturn));

void sum(int i, int j, int n, int m) {
  if (i < n && j < m && i + j >= n + m) /* { dg-missed "cleave: kept a check: .*max-prover-steps" } */
    fail();
}

/* { dg-final { scan-assembler "fail" } } */
