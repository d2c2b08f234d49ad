/* GCC may need a test that always holds to see that a later statement is harmless. */
/* { dg-options "-O2 -Wall -Wextra -Wformat-overflow=2 -Walloca-larger-than=200" } */
int get(void);
void work(void), use(int), fill(void *);

/* Enough that GCC does not thread one test into the next. */
#define WORK work(), work(), work(), work(), work(), work(), work(), work(), work()

void set_where_used(unsigned off, unsigned len, unsigned cap) {
  int x;
  if (len <= cap)
    x = get();
  WORK, WORK;
  if (off > cap || len > (cap - off) / 2 + off / 2)
    return;
  work();
  if (len <= cap) /* { dg-optimized "removed a test" } */
    use(x);
}

void member_set_where_used(unsigned off, unsigned len, unsigned cap) {
  struct {
    int first, second;
  } pair;
  if (len <= cap)
    pair.first = get();
  WORK, WORK;
  if (off > cap || len > (cap - off) / 2 + off / 2)
    return;
  work();
  if (len <= cap) /* { dg-optimized "removed a test" } */
    use(pair.first);
}

char digits[3];
void text_fits(unsigned off, unsigned n, unsigned cap) {
  if (off > cap || cap - off >= 100 || n > cap || n < off)
    return;
  work();
  if (n - off >= 100) /* { dg-missed "kept a test that has one outcome: .* line 42" } */
    __builtin_abort();
  __builtin_sprintf(digits, "%u", n - off);
}

void bounded_alloca(unsigned off, unsigned n, unsigned cap) {
  if (off > cap || cap - off >= 100 || n > cap || n < off)
    return;
  work();
  if (n - off >= 100) /* { dg-missed "kept a test that has one outcome" } */
    __builtin_abort();
  fill(__builtin_alloca(n - off));
}

__attribute__((optimize("no-tree-vrp"))) void literal_operand(int a, int b, int n) {
  if (a < b && b - a == n && b <= a + 1) {
    work();
    if (n != 1) /* { dg-missed "kept a test that has one outcome" } */
      __builtin_abort();
    __asm__ volatile("" : : "i"(n));
  }
}
