/* Unaligned fields and bit-fields keep their piecewise accesses. */
/* { dg-do run } */
/* { dg-options "-Os -fplugin-arg-cleave-force" } */
#include "support/test.h"

struct __attribute__((packed)) record { uint8_t tag; uint32_t value; unsigned low : 3, high : 13; };
struct { char gap[301]; struct record records[8]; } log_;

KERNEL void smear(int i) {
  log_.records[i].value = log_.records[i - 1].value + log_.records[i + 1].value;
  log_.records[i].high = log_.records[i - 1].low + log_.records[i + 1].tag;
}

int main(void) {
  log_.records[1] = (struct record){1, 0x01020304, 5, 6};
  log_.records[2] = (struct record){2, 0, 7, 0};
  log_.records[3] = (struct record){200, 0x10203040, 1, 1};
  smear(2);
  CHECK(log_.records[2].value == 0x11223344 && log_.records[2].high == 205);
  CHECK(log_.records[2].low == 7 && log_.records[2].tag == 2 && log_.records[3].tag == 200);
}
