/* The rows of a table of pointers are one array, if the guard finds them distinct. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include <string.h>

#include "../support/twins.h"

#define KERNEL(name) TWINS(void, name, (int n, unsigned **a, unsigned **b, unsigned *v), (n, a, b, v))

KERNEL(by_columns) {
  for (int j = 0; j < n; j++) /* { dg-optimized "cleave: " } */
    for (int i = 0; i < n; i++)
      a[i][j] = a[i][j] * 3 + b[i][j] * v[j];
}

KERNEL(product) {
  (void)v;
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: " } */
    for (int j = 0; j < n; j++) {
      unsigned sum = 0;
      for (int k = 0; k < n; k++)
        sum += b[i][k] * b[k][j];
      a[i][j] = sum;
    }
}

/* The original never loads a[n], so the guard may not. */
KERNEL(under_a_condition) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i <= n; i++)
      if (v[i] < (unsigned)n)
        a[i][j] += b[0][j];
}

/* GCC loads a[k] ahead of the nest, and each a[i][k] an iteration early. */
KERNEL(reflection) {
  (void)b;
  const int k = v[0] & 1;
  unsigned *pivot = a[k];
  for (int j = k + 1; j < n; j++) { /* { dg-optimized "cleave: " "" { target gcc12 } } */
    unsigned sum = 0;
    for (int i = k; i < n; i++)
      sum += a[i][k] * a[i][j];
    sum *= pivot[k];
    for (int i = k; i < n; i++)
      a[i][j] += sum * a[i][k];
  }
}

/* The table may no longer point to the row that was taken from it. */
KERNEL(replaced_row) {
  unsigned *row = a[0];
  if (n & 8)
    a[0] = b[0];
  (void)v;
  for (int j = 0; j < n; j++) /* { dg-optimized "cleave: " } */
    for (int i = 0; i < n; i++)
      a[i][j] = a[i][j] * 3 + row[j];
}

enum { MOST = 19 };
enum layout { RISING, FALLING, ALTERNATE, SHUFFLED, REPEATED, OVERLAPPING, SHARED, OVER_V, LAYOUTS };
typedef void kernel(int, unsigned **, unsigned **, unsigned *);

CLEAVE_OFF static int start_of(enum layout layout, int table, int row, int n) {
  if (layout == FALLING)
    return (2 * n - 1 - table * n - row) * n;
  if (layout == ALTERNATE || layout == SHUFFLED)
    return (2 * (layout == SHUFFLED ? row * 7 % n : row) + table) * n;
  if (row == n / 2 && row > 0 && table == 0 && layout >= REPEATED)
    return layout == REPEATED ? 0 : layout == OVERLAPPING ? row * n - 1 : layout == SHARED ? n * n + 1 : 2 * MOST * MOST;
  return (table * n + row) * n;
}

CLEAVE_OFF static int differ(kernel *changed, kernel *stock, enum layout layout, int n) {
  static unsigned memory[2][2 * MOST * MOST + MOST + 1];
  for (int twin = 0; twin < 2; twin++) {
    unsigned *rows[2][MOST], *v = memory[twin] + 2 * MOST * MOST;
    for (unsigned i = 0; i < sizeof *memory / sizeof **memory; i++)
      memory[twin][i] = i * 2654435761u >> 27;
    v[n] = n;
    for (int i = 0; i < 2 * n; i++)
      rows[i / n][i % n] = memory[twin] + start_of(layout, i / n, i % n, n);
    (twin ? stock : changed)(n, rows[0], rows[1], v);
  }
  return memcmp(memory[0], memory[1], sizeof *memory);
}

CLEAVE_OFF int main(void) {
  for (int n = 0; n <= MOST; n += n < 3 ? 1 : 8)
    for (enum layout layout = RISING; layout < LAYOUTS; layout++)
      if (differ(by_columns, by_columns_stock, layout, n) || differ(product, product_stock, layout, n) ||
          differ(under_a_condition, under_a_condition_stock, layout, n) ||
          (n > 1 && (differ(reflection, reflection_stock, layout, n) ||
                     differ(replaced_row, replaced_row_stock, layout, n))))
        return 1;
}

/* { dg-additional-options "-fplugin-arg-cleave-dump=distribute" } */
/* { dg-final { scan-tree-dump "distinct rows of" "cleave-distribute" } } */
/* { dg-final { scan-tree-dump-times "row \[^\n]* of object \[0-9]+ is object" 2 "cleave-distribute" { target gcc12 } } } */
