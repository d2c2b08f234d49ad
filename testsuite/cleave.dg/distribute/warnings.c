/* Remainders, buffers and copies over small arrays draw no warning that the source does not. */
/* { dg-do compile } */
/* { dg-options "-O3 -Warray-bounds=2 -Wstringop-overflow=4 -Wnull-dereference -Wstrict-overflow=2 -Wall -Wextra -fplugin-arg-cleave-force" } */

float a[40], b[40], c[40];
unsigned char bytes[20], more[20];

void small_arrays(int n) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * c[i];
  }
}

void buffered(int n, float state) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    state = state * 0.5f + b[i];
    a[i] = state / c[i];
  }
}

void mirrored(int n) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*split at" } */
    bytes[i] = bytes[n - 1 - i] + more[i];
}

void conditionally_buffered(int n, float state) {
  for (int i = 0; i < n; i++)
    if (c[i] > 0) {
      state = state * 0.5f + b[i];
      a[i] = state / c[i];
    }
}

float set_in_the_loop(int n) {
  float local[40], last;
  local[0] = 0;
  int i = 1;
  do {
    a[i] = local[i - 1] + c[i];
    local[i] = last = c[i] * c[i];
  } while (++i < n);
  return last;
}
