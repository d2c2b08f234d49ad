/* A remark spells what was loaded as the source does, not as GCC's dumps do. */
void fail(void) __attribute__((noreturn));

struct window {
  int start;
  int sizes[4];
};

void loaded(const struct window *w, const int *p, int k, int m) {
  if (w->start < w->sizes[k] && *p < m)
    if (w->start + *p >= w->sizes[k] + m) /* { dg-optimized {w->start \+ \*p < .*w->sizes\[k\].* always holds} } */
      fail();
}
