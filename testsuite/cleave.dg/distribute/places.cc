// A remark stands at the user's loop, and names lines of that file or else says which.
// { dg-require-effective-target vect_float }
#include "../support/accessors.h"

void test_in_accessor(float *at, float *end) {
  for (; is_before(at, end); at++) // { dg-missed "call to 'report' at line 7 may" }
    announce(int(*at));
}

void loop_in_header(int n) {
  for (int i = 0; i < n; i++) // { dg-missed "call to 'report' at line 7 of accessors.h may" }
    announce_all(i);
}

void array_of_variable_length(float *out, int n) {
  for (int i = 1; i < n; i++) { // { dg-missed "it declares an array of variable length" }
    float work[i];
    for (int j = 0; j < i; j++)
      work[j] = out[j];
    out[i] = work[int(out[0])];
  }
}

void rows(double **row, int n, int k) {
  for (int i = 0; i < n; i++) // { dg-missed "since their addresses cannot be compared" }
    row[i][k] = row[i][k + 1] * 2;
}

// GCC ends the outer loop with the test that enters the inner one.
void triangle(double *a, int n) {
  for (int k = 0; k < n; k++) { // { dg-missed "call to 'report' at line 32 may" }
    announce(k);
    for (int i = k + 1; i < n; i++)
      a[i] /= a[i - 1];
  }
}
