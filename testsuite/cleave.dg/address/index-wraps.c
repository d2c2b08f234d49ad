/* Near miss: these indices do wrap, so their elements are not neighbours. */
/* { dg-do run } */
/* { dg-options "-Os -fplugin-arg-cleave-force" } */
#include "support/test.h"

int table[256][3];

KERNEL int narrow(uint8_t b) {
  return table[b][0] + table[(uint8_t)(b + 1)][0] + table[(uint8_t)(b + 2)][0]; /* { dg-bogus "among 3 uses, saving about \[0-9\]+ instr" } */
}

KERNEL int full(unsigned u) { return table[u + 1][0] + table[u + 2][0] + table[u + 3][0]; }

KERNEL int signed_byte(int i) {
  const int(*middle)[3] = table + 128;
  return middle[(int8_t)i][0] + middle[(int8_t)(i + 1)][0];
}

int main(void) {
  for (int i = 0; i < 256; i++)
    table[i][0] = i + 1;
  CHECK(narrow(3) == 15 && narrow(254) == 512 && narrow(255) == 259);
  CHECK(full(0) == 9 && full(-1u) == 6);
  CHECK(signed_byte(0) == 259 && signed_byte(127) == 257);
}
