/* A remark names the facts that killed the check, and only those. */
void fail(void) __attribute__((noreturn));

int field(const char *buf, unsigned cap, unsigned off, unsigned len) {
  int sum = 0;
  if (off > cap)
    return -1;
  if (len > cap - off)
    return -2;
  if (len == 77)
    return -3;
  for (unsigned i = 0; i < len; i++) {
    if (off + i >= cap) /* { dg-optimized {cleave: removed a test: .* always holds, given (i < len|len > i) \(line 12\), .*cap - off.* \(line 8\) and (off <= cap|cap >= off) \(line 6\)} } */
      fail(); /* { dg-bogus "77" "" { target *-*-* } .-1 } */
    sum += buf[off + i];
  }
  return sum;
}

void range(char *a, unsigned first, unsigned last) {
  if (first <= last)
    for (unsigned i = first; i != last; i++) {
      if (i > last) /* { dg-optimized {i <= last always holds, as a loop invariant} } */
        fail();
      a[i] = 0;
    }
}
