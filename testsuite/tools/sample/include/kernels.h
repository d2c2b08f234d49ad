/* A small program with a remark of each sort, for the tests and the picture of cleave-report.
   The records in ../../records-0.1 name its lines, so these must not move. */
#include <stdint.h>
#ifdef __cplusplus
extern "C" {
#endif

void shape(int n, float *out, float *level, const float *in, float gain);
void smooth(int n, float *out, const float *in);
void speeds(int n, int *bins, const float *x, const float *y);
void gather(int n, float *out, const float *in, const int *index);
void lengths(int n, float *out, const float *x, const float *y);
void product(int n, float *c, const float *a, const float *b);
int checksum(const uint8_t *data, unsigned size, unsigned start, unsigned length);
void start_timer(uint32_t period, uint32_t duty);

/* Compiled in each file that uses it. */
static inline int first_above(int n, const float *values, float most) {
  for (int i = 0; i < n; i++)
    if (values[i] > most)
      return i;
  return n;
}

#ifdef __cplusplus
}
#endif
