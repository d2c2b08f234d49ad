/* gsl eigenvectors|svd|lu ORDER REPEATS */
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_linalg.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

int main(int argc, char **argv) {
  require(argc == 4, "arguments");
  size_t n = atoi(argv[2]);
  gsl_matrix *vectors = gsl_matrix_calloc(n, n);
  gsl_vector *values = gsl_vector_calloc(n), *work = gsl_vector_calloc(n);
  gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(n);
  gsl_permutation *pivots = gsl_permutation_alloc(n);
  for (int repeats = atoi(argv[3]), sign; repeats--;) {
    int is_symmetric = !strcmp(argv[1], "eigenvectors");
    double *data = is_symmetric ? random_symmetric(n) : random_doubles(n * n);
    gsl_matrix_view a = gsl_matrix_view_array(data, n, n);
    if (is_symmetric)
      gsl_eigen_symmv(&a.matrix, values, vectors, workspace);
    else if (!strcmp(argv[1], "svd"))
      gsl_linalg_SV_decomp(&a.matrix, vectors, values, work);
    else
      gsl_linalg_LU_decomp(&a.matrix, pivots, &sign);
    digest(data, n * n * sizeof *data);
    digest(vectors->data, n * n * sizeof *data);
    digest(values->data, n * sizeof *data);
    free(data);
  }
}
