/* A counter in a member is taken out of memory, unless the loop's other accesses reach it. */
/* { dg-do run } */
/* { dg-options "-O2 -Wall -Wextra -fplugin-arg-cleave-force" } */
#include <string.h>

#include "../support/twins.h"

struct writer {
  unsigned char room[64];
  unsigned used;
  unsigned char *data, *next;
};

#define KERNEL(name) TWINS(void, name, (struct writer * w, const unsigned char *from, int n), (w, from, n))

KERNEL(by_index) {
  for (int i = 0; i < n; i++) /* { dg-optimized "took 1 counter out of memory" } */
    w->data[w->used++] = from[i] + 1;
}

KERNEL(by_pointer) {
  for (int i = 0; i < n / 2; i++) { /* { dg-optimized "took 1 counter out of memory" } */
    *w->next++ = from[i];
    *w->next++ = i;
  }
}

KERNEL(sometimes) {
  for (int i = 0; i < n; i++) /* { dg-bogus "out of memory" } */
    if (from[i] & 1)
      w->data[w->used++] = from[i];
}

typedef void kernel(struct writer *, const unsigned char *, int);

/* The loop stores from byte TO of the writer on, and loads from byte FROM. */
CLEAVE_OFF static int differ(kernel *changed, kernel *stock, int to, int from, int n) {
  struct writer w[2];
  for (int twin = 0; twin < 2; twin++) {
    unsigned char *bytes = (unsigned char *)&w[twin];
    for (int i = 0; i < 64; i++)
      w[twin].room[i] = i * 7 % 3;
    w[twin].used = 0;
    w[twin].data = w[twin].next = bytes + to;
    (twin ? stock : changed)(&w[twin], bytes + from, n);
  }
  return memcmp(w[0].room, w[1].room, 64) || w[0].used != w[1].used ||
         w[0].next - w[0].room != w[1].next - w[1].room;
}

CLEAVE_OFF int main(void) {
  for (int n = 0; n <= 32; n++)
    /* The last two read the counter, and end by overwriting it. */
    for (int layout = 0; layout < 4; layout++) {
      const int to[] = {0, 1, 0, 65 - n}, from[] = {32, 0, 66 - n, 0};
      if (differ(by_index, by_index_stock, to[layout], from[layout], n) ||
          differ(by_pointer, by_pointer_stock, to[layout], from[layout], n) ||
          differ(sometimes, sometimes_stock, to[layout], from[layout], n))
        return 1;
    }
}
