/* Work for all three passes, with results that are exact however they are rounded or regrouped. */
#define KERNEL __attribute__((noipa))
#define CHECK(condition) ((condition) ? (void)0 : __builtin_abort())

enum { LENGTH = 3000, SIDE = 70 };

KERNEL void shift(int n, float *a, float *b, const float *c, const float *d) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] * 3 + c[i];
    b[i] = c[i] - d[i] * d[i];
  }
}

KERNEL void column_sums(int n, unsigned *sums, const unsigned *weights, const unsigned *matrix) {
  for (int j = 0; j < n; j++) {
    unsigned sum = 0;
    for (int k = 0; k < n; k++)
      sum += weights[k] ^ matrix[k * n + j];
    sums[j] = sum;
  }
}

KERNEL int byte_of(const char *text, unsigned size, unsigned start, unsigned length, unsigned i) {
  if (start > size || length > size - start || i >= length)
    return -1;
  CHECK(start + i < size);
  return text[start + i];
}

unsigned grid[24][12];

KERNEL unsigned blend(int y, int x) {
  return grid[y - 1][x] + 2 * grid[y + 1][x] + 3 * grid[y][x - 1] + 5 * grid[y][x + 1] - grid[y][x];
}

float rows[2][4][LENGTH];
unsigned sums[SIDE], matrix[SIDE * SIDE];

#ifdef _OPENMP
/* The same shift inside a parallel loop, and then a loop whose pragma must be respected. */
KERNEL void shift_rows(int n, float (*restrict r)[4][LENGTH]) {
#pragma omp parallel for num_threads(2)
  for (int row = 0; row < 2; row++)
    for (int i = 1; i < n; i++) {
      r[row][0][i] = r[row][1][i - 1] * 3 + r[row][2][i];
      r[row][1][i] = r[row][2][i] - r[row][3][i] * r[row][3][i];
    }
  float total = 0;
#pragma omp simd reduction(+ : total)
  for (int i = 0; i < n; i++)
    total += r[0][3][i];
  CHECK(total == n / 2);
}
#endif

/* Cold, so that no time goes on vectorizing the checks. */
__attribute__((cold)) int main(void) {
  for (int i = 0; i < 2 * LENGTH; i++) {
    rows[i % 2][2][i / 2] = i / 2;
    rows[i % 2][3][i / 2] = i / 2 % 2;
  }
#ifdef _OPENMP
  shift_rows(LENGTH, rows);
#else
  shift(LENGTH, rows[1][0], rows[1][1], rows[1][2], rows[1][3]);
#endif
  for (int i = 1; i < LENGTH; i++)
    CHECK(rows[1][0][i] == 3 * (i - 1 - (i - 1) % 2) + i && rows[1][1][i] == i - i % 2);

  for (int i = 0; i < SIDE * SIDE; i++)
    matrix[i] = i * i;
  column_sums(SIDE, sums, matrix, matrix);
  for (int i = 0; i < SIDE * SIDE; i++)
    sums[i % SIDE] -= (i / SIDE * (i / SIDE)) ^ (i * i);
  for (int j = 0; j < SIDE; j++)
    CHECK(sums[j] == 0);

  CHECK(byte_of("cleave", 6, 2, 4, 3) == 'e' && byte_of("cleave", 6, 2, 5, 0) == -1);
  for (int i = 0; i < 24 * 12; i++)
    grid[i / 12][i % 12] = i;
  CHECK(blend(5, 7) == 10 * 67 + 14);
  return 0;
}
