/* A loop that cleave distributes wherever it is allowed to. options.exp shows where it is not. */
#ifndef ELEMENT
#define ELEMENT float
#endif

void shift(int n, ELEMENT *a, ELEMENT *b, const ELEMENT *c, const ELEMENT *d) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] * 3 + c[i];
    b[i] = c[i] - d[i] * d[i];
  }
}
