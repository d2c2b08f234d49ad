/* Raising a limit would not help a loop with a call, so the call is what the remark names. */
/* { dg-options "-O2 -fplugin-arg-cleave-max-statements=1" } */
void use(int);

void calls(int *a, int n) {
  for (int i = 0; i < n; i++) /* { dg-missed "cleave: loop left alone: the call to 'use'" } */
    use(a[i] * 3 + 1);
}

void computes(int *a, int n) {
  for (int i = 0; i < n; i++) /* { dg-missed "cleave: loop left alone: .*max-statements" } */
    a[i] = a[i] * 3 + 1;
}
