/* Without late-builtin, the false answer comes when it always did. */
/* { dg-do run } */
/* { dg-options "-O2 -fdisable-tree-cunrolli" } */
/* { dg-prune-output "disable pass" } */
#include "../support/unrolled.h"

int main(void) { return in_an_unrolled_loop() != 0; }
