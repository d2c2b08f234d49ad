/* Faults for the sanitizers to report, in code that each pass would otherwise change. */
#define KERNEL __attribute__((noipa))

/* Distribution would run the second statement first, and so swap the two reports. */
KERNEL void shift(int n, int *a, int *b, const int *c, const int *d) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] + c[i];
    b[i] = d[i] * d[i];
  }
}

/* The prover would take the sum not to overflow. */
KERNEL int room(int start, int length, int size) {
  if (length <= 0 || start <= size)
    return 0;
  return start + length > size;
}

int grid[24][12];

KERNEL int blend(int y, int x) {
  return grid[y - 1][x] + 2 * grid[y + 1][x] + 3 * grid[y][x - 1] + 5 * grid[y][x + 1] - grid[y][x];
}

int a[100], b[100], c[98], d[99];

int main(void) {
  b[0] = c[1] = __INT_MAX__;
  d[50] = 1 << 20;
  shift(100, a, b, c, d);
  room(1 << 30, 1 << 30, 0);
  blend(23, 1);
  return 0;
}
