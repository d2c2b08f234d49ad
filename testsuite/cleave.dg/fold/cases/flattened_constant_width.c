/* Proved: 0 <= y < rows, 0 <= x < 40 and rows * 40 <= len give y * 40 + x < len. */
/* { dg-do run } */
#include <limits.h>
#include <stdint.h>

extern void link_error(void);

__attribute__((noipa, noinline))
int screen_cell(const char *screen, int64_t len, int rows, int y, int x)
{
  if ((int64_t)rows * 40 > len)
    return -1;
  if (y < 0 || y >= rows || x < 0 || x >= 40)
    return -1;
  int64_t at = (int64_t)y * 40 + x;
  if (at >= len)
    link_error();
  return screen[at];
}

int main(void)
{
  static const char screen[1000] = { [999] = '$' };
  return screen_cell(screen, 1000, 25, 24, 39) != '$' || screen_cell(screen, 1000, 25, 25, 0) != -1
      || screen_cell(screen, 1000, INT_MAX, 24, 39) != -1;
}
