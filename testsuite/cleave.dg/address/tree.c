/* The dump has one node for an address, however it is spelled and on whichever branch. */
/* { dg-do compile } */
/* { dg-options "-Os -fplugin-arg-cleave-dump=address" } */
#include "support/test.h"

struct port { int open; struct { int head, tail; } rx[4]; } port;
long pick(void);

void spellings(int first) {
  long n = pick();
  if (first)
    port.rx[n].tail = 1;
  else
    *(volatile int *)((char *)&port + 8 * n + 8) = 2;
  port.open = 3;
  REG(4) = 4;
}
/* { dg-final { scan-tree-dump {\n  &port: constant path, group 0, accesses 1, available on entry} "cleave-address" } } */
/* { dg-final { scan-tree-dump {\n    &port \+ 4: field rx, constant path, group 0} "cleave-address" } } */
/* { dg-final { scan-tree-dump-times {&port \+ 8\*n_[0-9]+ \+ 8: [^\n]*variable path, group [0-9], accesses 2, available after n_} 1 "cleave-address" } } */
/* { dg-final { scan-tree-dump {0x..013004: [^\n]*constant path} "cleave-address" } } */
