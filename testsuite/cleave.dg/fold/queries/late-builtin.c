/* { dg-do run } */
/* { dg-options "-O2 -fplugin-arg-cleave-late-builtin -fdisable-tree-cunrolli" } */
/* { dg-prune-output "disable pass" } */
#include "../support/unrolled.h"

int main(void) { return in_an_unrolled_loop() != 4; }
