/* All the time goes in a loop that is entered once, so only its own count says that it is hot. */
enum { LENGTH = 1000000 };

float rows[4][LENGTH];

__attribute__((noipa)) void shift(int n, float *a, float *b, const float *c, const float *d) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] * 3 + c[i];
    b[i] = c[i] / (d[i] + 1) / (d[i] * d[i] + 1);
  }
}

int main(void) {
  rows[2][LENGTH - 2] = 2;
  shift(LENGTH, rows[0], rows[1], rows[2], rows[3]);
  return rows[0][LENGTH - 1] != 6;
}
