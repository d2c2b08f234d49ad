/* Proved: each arm bounds i by n through a different middle term, so i < n after they join. */
/* { dg-do run } */
#include <stddef.h>

extern void link_error(void);

static unsigned reads[2];

__attribute__((noipa, noinline))
int fetch(const int *a, size_t n, size_t head, size_t body, size_t i, int in_head)
{
  if (in_head) {
    if (i >= head || head > n)
      return -1;
    reads[0]++;
  } else {
    if (i > body || body >= n)
      return -1;
    reads[1] += 2;
  }
  if (i >= n)
    link_error();
  return a[i];
}

int main(void)
{
  static const int a[6] = { 0, 1, 2, 3, 4, 5 };
  return fetch(a, 6, 6, 99, 5, 1) != 5 || fetch(a, 6, 99, 5, 5, 0) != 5
      || fetch(a, 6, 2, 6, 6, 0) != -1 || reads[0] != 1 || reads[1] != 2;
}
