/* Each loop hands a running sum to a division through a buffer. */
#define LOOP(k)                                                                                    \
  for (int i = 0; i < n; i++) {                                                                    \
    sum += x[i];                                                                                   \
    y[i] = (sum + k) / w[i] / (x[i] + k) / y[i];                                                   \
  }

void scale(float *restrict y, const float *restrict x, const float *restrict w, int n) {
  float sum = 0;
  LOOP(1)
  LOOP(2)
  LOOP(3)
  LOOP(4)
  LOOP(5)
  LOOP(6)
  LOOP(7)
  LOOP(8)
}
