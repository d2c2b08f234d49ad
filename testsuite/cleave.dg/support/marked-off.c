#include <cleave.h>

CLEAVE_OFF void marked(int n, int *a, int *b, const int *c) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * 3;
  }
}
