/* CLEAVE_OFF keeps both halves of the pass out of a function. */
/* { dg-do compile } */
/* { dg-options "-Os" } */
#include "support/test.h"

#include <cleave.h>

extern int frame[24][12];

CLEAVE_OFF void start(int y, int x) {
  REG(4) = frame[y - 1][x];
  REG(8) = frame[y][x + 1];
  REG(12) = frame[y + 1][x];
}
/* { dg-bogus "shared base" "" { target *-*-* } 0 } */
