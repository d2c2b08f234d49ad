/* GCC would take words that are loaded for one vector as vectors of one lane, and join those through
   the stack. */
/* { dg-do run { target { x86_64-*-* && native } } } */
/* { dg-options "-O2 -fdump-tree-optimized" } */

__attribute__((noipa)) void energies(int n, int m, const unsigned *x, const unsigned *bias,
                                     unsigned *out) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: vectorized the loop" } */
    unsigned sum = 0;
    for (int j = 0; j < m; j++)
      for (int k = 0; k < 4; k++)
        sum += x[(j * n + i) * 4 + k] * x[(j * n + i) * 4 + k] + bias[k * n + i];
    out[i] = sum;
  }
}

int main(void) {
  enum { N = 101, M = 30 };
  static unsigned x[M * N * 4], bias[4 * N], out[N];
  for (int i = 0; i < M * N * 4; i++)
    x[i] = i / 4 % N;
  for (int i = 0; i < 4 * N; i++)
    bias[i] = i / N;
  energies(N, M, x, bias, out);
  for (int i = 0; i < N; i++)
    if (out[i] != M * (4u * i * i + 6))
      __builtin_abort();
  return 0;
}

/* { dg-final { scan-tree-dump-not {vector\(1\)} "optimized" } } */
