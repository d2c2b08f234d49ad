/* { dg-do run } */
/* { dg-options "-Wall -Wextra -Wpedantic -Wdouble-promotion" } */
#include "../support/queries.h"
