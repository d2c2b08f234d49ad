// jama eigenvectors|svd|qr|lu ORDER REPEATS. The last two also solve for ORDER right-hand sides.
#include <cstdlib>
#include <cstring>

#include <jama_eig.h>
#include <jama_lu.h>
#include <jama_qr.h>
#include <jama_svd.h>

#include "support.h"

using Rows = TNT::Array2D<double>;

int main(int argc, char **argv) {
  require(argc == 4, "arguments");
  int n = atoi(argv[2]);
  Rows symmetric(n, n, random_symmetric(n)), general(n, n, random_doubles(n * n)), result;
  for (int repeats = atoi(argv[3]); repeats--;) {
    if (!strcmp(argv[1], "eigenvectors"))
      JAMA::Eigenvalue<double>(symmetric).getV(result);
    else if (!strcmp(argv[1], "svd"))
      JAMA::SVD<double>(general).getV(result);
    else if (!strcmp(argv[1], "qr"))
      result = JAMA::QR<double>(general).solve(symmetric);
    else
      result = JAMA::LU<double>(general).solve(symmetric);
    require(result.dim1() == n, argv[1]);
    digest(result[0], n * n * sizeof(double));
  }
}
