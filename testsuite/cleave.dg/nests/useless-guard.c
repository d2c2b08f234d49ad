/* The window and the stream that feeds it can be told apart only if there is one tap. */
/* { dg-options "-O2 -ffp-contract=off" } */

void decimate(unsigned outputs, unsigned factor, unsigned taps, float *out, const float *in,
              float *history, const float *h) {
  float *tail = history + (taps - 1);
  for (; outputs > 0; outputs--, history += factor) { /* { dg-missed "valid only if the loop at line 13" "" { target { lp64 && { ! gcc15 } } } } */
    unsigned left = factor; /* { dg-missed "loop left alone" "" { target { lp64 && gcc15 } } .-1 } */
    do
      *tail++ = *in++;
    while (--left);
    float sum = 0;
    for (unsigned k = 0; k < taps; k++)
      sum += history[k] * h[k];
    *out++ = sum;
  }
}
