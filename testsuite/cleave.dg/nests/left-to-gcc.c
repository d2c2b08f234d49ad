/* What GCC does well at -O3 must not be taken for scalar code, and then "improved". */
/* { dg-options "-O3" } */
/* { dg-require-effective-target vect_float } */
int window[64][32], weights[32][32], sums[32];
float real_window[64][32], real_weights[32][32], real_sums[32];

/* GCC interchanges the two inner loops, since it may regroup an integer sum. */
void integer_sum(void) {
  for (int k = 0; k < 32; k++) { /* { dg-bogus "cleave: .*interchanged" } */
    int sum = 0;
    for (int j = 0; j < 32; j++)
      for (int i = 0; i < 32; i++)
        sum += window[i + k][j] * weights[i][j];
    sums[k] = sum;
  }
}

/* It may not regroup this one. */
void float_sum(void) {
  for (int k = 0; k < 32; k++) { /* { dg-optimized "cleave: .*(interchanged|vectorized|jammed)" } */
    float sum = 0;
    for (int j = 0; j < 32; j++)
      for (int i = 0; i < 32; i++)
        sum += real_window[i][k] * real_weights[i][j];
    real_sums[k] = sum;
  }
}

float scale, input[1024];
int flags[1024];

/* GCC makes both comparisons in every lane, though the second could trap. */
void nested_choices(float far) {
  for (int i = 0; i < 1024; i++) { /* { dg-bogus "cleave: distributed" } */
    const float first = scale * input[i], second = far * input[i];
    const float low = first < second ? first : second, high = first < second ? second : first;
    float nearest = high > 0 ? low : 150.f;
    nearest = nearest > 0 ? nearest : high;
    flags[i] = nearest - scale < high + far;
  }
}
