/* A border of one iteration, unrolled by four, leaves a loop of no groups. GCC 16 took its count to
   wrap, and warned of undefined behaviour in it.
   { dg-options "-Os -fplugin-arg-cleave-force -fplugin-arg-cleave-seed=7" } */
#include <stdint.h>

void observe(uint64_t);
struct arrays { int n; int16_t *restrict a0; int16_t *restrict a1; int16_t *restrict a2; int16_t *restrict a3; int16_t *restrict a4; float *restrict a5; };
void first_apart(struct arrays *self) {
  uint32_t s0 = 64u;
  uint32_t s1 = 28u;
  int i = 0;
  for (__auto_type cursor = self->a0 + 0; cursor != self->a0 + self->n; cursor++, i++) { /* { dg-bogus "within this loop" } */
    if (((self->a1[i] & 7) != 0) || ((self->a4[i] & 7) != 0)) {
      if (i > 0) {
        s0 = (((uint32_t)self->a3[i] >> 3) + 21u);
      }
    }
    s1 += (((uint32_t)self->a2[i] >> 3) + 44u);
    self->a4[i] = ((uint32_t)self->a4[i + 1] ^ (s0 > (uint32_t)self->a2[i] ? s0 : -(uint32_t)self->a2[i]));
    self->a5[i] = (((float)(int8_t)(*cursor) / 128) * ((((float)(int8_t)s0 / 128) * 0.5f - ((float)(int8_t)self->a1[i] / 128) * 0.4375f) * 0.625f + ((float)(int8_t)s0 / 128) * 0.375f) * 0.125f + 0.25f);
  }
  observe(i);
  observe(s0);
  observe(s1);
}
