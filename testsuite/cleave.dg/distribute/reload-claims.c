/* A carried value is loaded again only if the new load claims no more of its first element than the
   source did. After a memcpy that element may have any type and any alignment. */
/* { dg-do run } */
/* { dg-options "-O2 -Wall -Wextra" } */
#include <stdlib.h>
#include <string.h>

/* A block is a float followed by 64 words. Reloaded as an unsigned, the float would be dead. */
__attribute__((noipa)) void encode(unsigned *words, float *header, float scale,
                                   unsigned *restrict out) {
  *header = scale;
  unsigned previous;
  memcpy(&previous, words, sizeof previous);
  for (int i = 1; i < 65; i++) {
    unsigned x = words[i];
    out[i - 1] = x ^ previous;
    previous = x;
  }
  *header = 0;
}

/* Records of five bytes, of which the loop reads only those that are aligned: one. */
typedef unsigned __attribute__((may_alias)) word;
__attribute__((noipa)) void records(const char *bytes, int n, unsigned *restrict out) {
  unsigned previous;
  memcpy(&previous, bytes, sizeof previous);
  for (int i = 1; i < n; i++) {
    unsigned x = *(const word *)(bytes + 5L * i);
    out[i - 1] = x ^ previous;
    previous = x;
  }
}

int main(void) {
  static unsigned out[64];
  void *block = calloc(65, 4);
  encode(block, block, 1.0f, out);
  if (out[0] != 0x3f800000)
    abort();
  memset(block, 1, 12);
  records((char *)block + 3, 2, out);
  free(block);
  return out[0] != 0;
}
