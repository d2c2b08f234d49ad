/* The prover assumes that nothing is undefined, which is what the sanitizer is there to test. */
/* { dg-options "-O2 -fsanitize=undefined" } */
int sum(unsigned i, unsigned used, unsigned cap) {
  return i < used && used < cap && i + 1 >= cap; /* { dg-bogus "cleave: removed" } */
}
