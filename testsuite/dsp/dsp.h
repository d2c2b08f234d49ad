/* The kernels of `make bench-dsp`, written as a textbook or a first version of a product has them.
   Some promise `restrict` and some do not, and their counters are of several types. */
#include <stddef.h>
#include <stdint.h>

/* y[i] is the sum over k of x[i + k] * h[k]. */
void fir_q15(const int16_t *x, const int16_t *h, int16_t *y, int outputs, int taps);
void fir_q31(const int32_t *x, const int32_t *h, int32_t *y, unsigned outputs, unsigned taps);
void fir_f32(const float *x, const float *h, float *y, size_t outputs, size_t taps);

/* The same with x[i + taps - 1 - k]: the part of a convolution where all taps meet a sample. */
void conv_q15(const int16_t *x, const int16_t *h, int16_t *y, int outputs, int taps);
void conv_q31(const int32_t *x, const int32_t *h, int32_t *y, unsigned outputs, unsigned taps);
void conv_f32(const float *x, const float *h, float *y, size_t outputs, size_t taps);

/* A cascade of second-order sections, in place. Each has five coefficients and four of state. */
void biquad_q15(int16_t *x, const int16_t *h, int16_t *state, int samples, int stages);
void biquad_q31(int32_t *x, const int32_t *h, int32_t *state, unsigned samples, unsigned stages);
void biquad_f32(float *x, const float *h, float *state, size_t samples, size_t stages);

/* C = A B, by rows. */
void product_q15(const int16_t *a, const int16_t *b, int16_t *c, int rows, int inner, int columns);
void product_q31(const int32_t *a, const int32_t *b, int32_t *c, unsigned rows, unsigned inner,
                 unsigned columns);
void product_f32(const float *a, const float *b, float *c, size_t rows, size_t inner,
                 size_t columns);

/* A fully connected layer of a quantized network. */
void layer_int8(const int8_t *x, const int8_t *weights, const int32_t *bias, int8_t *y, int outputs,
                int inputs);

static inline int32_t saturate(int32_t value, int32_t most) {
  return value > most ? most : value < -most - 1 ? -most - 1 : value;
}
