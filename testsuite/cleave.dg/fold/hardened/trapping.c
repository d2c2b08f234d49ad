/* A check that stops the program is a fact for those after it. */
/* { dg-options "-O2 -fsanitize=bounds,pointer-overflow -fsanitize-undefined-trap-on-error" } */
struct table {
  int slot[16], spare;
} table;

int after_a_trap(unsigned i, unsigned j) {
  int first = table.slot[i];               /* { dg-bogus "removed the check on a subscript" } */
  return j < i ? first + table.slot[j] : 0; /* { dg-optimized {subscript: 0 <= j <=? 1[56], given j < i \(line 9\) and 0 <= i <=? 1[56] \(line 8\)} } */
}

int near_miss(unsigned i, unsigned j) {
  int first = table.slot[i];
  return j <= i + 1 ? first + table.slot[j] : 0; /* { dg-bogus "removed the check on a subscript" } */
}

void use(char *);

void pointer_between(char *p, unsigned short far, unsigned short near) {
  use(p + far); /* { dg-bogus "removed the check" } */
  if (near <= far)
    use(p + near); /* { dg-optimized {removed the check on a pointer: p \+ near bytes does not wrap} } */
}

void pointer_beyond(char *p, unsigned short far, unsigned short near) {
  use(p + far);
  if (near <= far + 1)
    use(p + near); /* { dg-bogus "removed the check" } */
}
