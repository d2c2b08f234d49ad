/* Under -fno-builtin a function that is called memchr guarantees nothing. */
/* { dg-options "-O2 -fno-builtin" } */
void *memchr(const void *, int, __SIZE_TYPE__);
void fail(void) __attribute__((noreturn));

void find(const char *text, __SIZE_TYPE__ n) {
  const char *found = memchr(text, ' ', n);
  if (found && (__SIZE_TYPE__)(found - text) >= n) /* { dg-bogus "cleave: removed" } */
    fail();
}
