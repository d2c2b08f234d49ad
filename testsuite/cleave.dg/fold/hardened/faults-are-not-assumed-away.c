/* Each check here can fire, but only in a program whose behaviour is undefined. */
/* { dg-options "-O2 -fplugin-arg-cleave-force" } */
/* { dg-bogus "cleave: removed a test" "" { target *-*-* } 0 } */
void fail(void) __attribute__((noreturn));

/* On Arm, the remainder of a division by zero is the dividend. */
int empty_table(const int *table, unsigned size, unsigned hash) {
  unsigned slot = hash % size;
  if (slot >= size)
    fail();
  return table[slot];
}

/* GCC bounds i by the size of the array. */
int slot[64];
void bounded_by_the_array(unsigned n, unsigned room) {
  if (room < 100)
    return;
  for (unsigned i = 0; i < n; i++) {
    slot[i] = 0;
    if (i + 1 >= room)
      fail();
  }
}

/* The builtin is there to catch an overflow, so its operands may have had one. */
int overflow_of_an_overflow(int a, int b, int c) {
  unsigned sum;
  if (a < c || b < -c)
    return 0;
  if (__builtin_add_overflow(a + b, 0, &sum))
    fail();
  return sum;
}
