/* Linked with each Fortran kernel: the C side of harness.f90. */
#include "harness.h"

void fortran_run(void);
float *harness_floats(int k) { return floats(k); }
double *harness_doubles(int k) { return doubles(k); }
int harness_side(void) { return SIDE; }
int harness_cubic_side(void) { return CUBIC_SIDE; }

static void run(void) { fortran_run(); }
