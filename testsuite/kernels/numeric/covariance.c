/* Sample covariance of a table of fixed capacity, partly filled. */
#include "../harness.h"

#define MAX_SAMPLES 400
#define MAX_VARS 80

KERNEL covariance(int samples, int vars, float data[][MAX_VARS], float cov[][MAX_VARS]) {
  float mean[MAX_VARS];
  for (int j = 0; j < vars; j++) {
    mean[j] = 0;
    for (int s = 0; s < samples; s++) mean[j] += data[s][j];
    mean[j] /= samples;
  }
  for (int i = 0; i < vars; i++)
    for (int j = i; j < vars; j++) {
      float sum = 0;
      for (int s = 0; s < samples; s++) sum += (data[s][i] - mean[i]) * (data[s][j] - mean[j]);
      cov[i][j] = cov[j][i] = sum / (samples - 1);
    }
}
volatile int samples = 300, vars = 70;
static void run(void) {
  static float data[MAX_SAMPLES][MAX_VARS], cov[MAX_VARS][MAX_VARS];
  if (fill_now) {
    for (int s = 0; s < MAX_SAMPLES; s++)
      for (int j = 0; j < MAX_VARS; j++) data[s][j] = noise(s * MAX_VARS + j) / 4e9f;
    WATCH(float, cov, MAX_VARS * MAX_VARS);
  }
  covariance(samples, vars, data, cov);
}
