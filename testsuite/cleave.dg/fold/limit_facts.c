/* The limit is on the facts that lead to a check, whether or not its proof needs them. */
/* { dg-options "-O2 -fplugin-arg-cleave-max-facts=2" } */
void fail(void) __attribute__((noreturn));
int other(void);

void within(int i, int j, int n, int m) {
  if (i + 1 < n) {
    other();
    if (j + 1 < m) {
      other();
      if (i + j >= n + m) /* { dg-optimized "cleave: removed a test" } */
        fail();
    }
  }
}

void past(int i, int j, int n, int m) {
  if (other() && i + 1 < n) {
    other();
    if (j + 1 < m) {
      other();
      if (i + j >= n + m) /* { dg-missed "cleave: kept a check: .*max-facts" } */
        fail();
    }
  }
}
