/* Proved: a <= b < c <= d < e gives a + 1 < e. */
/* { dg-do run } */
#include <limits.h>

extern void link_error(void);

__attribute__((noipa, noinline))
int span_of_marks(int a, int b, int c, int d, int e)
{
  if (a > b || b >= c || c > d || d >= e)
    return -1;
  if (a + 1 >= e)
    link_error();
  return b < 0 ? 0 : d - b;
}

int main(void)
{
  return span_of_marks(0, 16, 64, 80, 128) != 64
      || span_of_marks(5, 5, 6, 6, 7) != 1
      || span_of_marks(INT_MAX, INT_MAX, INT_MAX, 0, 0) != -1;
}
