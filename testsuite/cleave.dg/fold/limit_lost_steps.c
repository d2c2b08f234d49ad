/* When a function's budget for ordinary branches is gone, a remark names the limit. Checks have a
   budget of their own. */
/* { dg-options "-O2 -fplugin-arg-cleave-max-branch-steps=0" } */
void fail(void) __attribute__((noreturn));
void use(int);

void check(int i, int j, int n, int m) {
  if (i < n && j < m && i + j >= n + m) /* { dg-optimized "cleave: removed a test" } */
    fail();
}

void branch(int i, int n) {
  if (i < n) /* { dg-missed "cleave: stopped looking for dead branches: .*max-branch-steps" } */
    use(i);
}
