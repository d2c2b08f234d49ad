/* lapack dgemm|dgetrf|dpotrf|dgeqrf ORDER REPEATS */
#include <stdlib.h>
#include <string.h>

#include "support.h"

/* Fortran takes the length of each string after the other arguments. */
void dgemm_(const char *, const char *, int *, int *, int *, double *, double *, int *, double *,
            int *, double *, double *, int *, size_t, size_t);
void dgetrf_(int *, int *, double *, int *, int *, int *);
void dpotrf_(const char *, int *, double *, int *, int *, size_t);
void dgeqrf_(int *, int *, double *, int *, double *, double *, int *, int *);

int main(int argc, char **argv) {
  require(argc == 4, "arguments");
  int n = atoi(argv[2]), size = n * n, status = 0;
  int *pivots = malloc(n * sizeof *pivots);
  double *b = random_doubles(size), *c = random_doubles(size), one = 1;
  for (int repeats = atoi(argv[3]); repeats--;) {
    double *a = strcmp(argv[1], "dpotrf") ? random_doubles(size) : random_symmetric(n);
    if (!strcmp(argv[1], "dgemm"))
      dgemm_("N", "N", &n, &n, &n, &one, b, &n, c, &n, &one, a, &n, 1, 1);
    else if (!strcmp(argv[1], "dgetrf"))
      dgetrf_(&n, &n, a, &n, pivots, &status);
    else if (!strcmp(argv[1], "dpotrf"))
      dpotrf_("U", &n, a, &n, &status, 1);
    else
      dgeqrf_(&n, &n, a, &n, b, c, &size, &status);
    require(status == 0, argv[1]);
    digest(a, size * sizeof *a);
    free(a);
  }
}
