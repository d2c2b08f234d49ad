/* { dg-do compile } */
#include <cleave.h>

CLEAVE_OFF int variable; /* { dg-warning "'CLEAVE_OFF' applies only to functions" } */
