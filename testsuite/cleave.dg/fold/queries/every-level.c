/* { dg-do run } */
/* { dg-options "-Wall -Wextra -Wpedantic" } */
#include "../support/queries.h"
