/* A trial leaves no trace: each warning, remark and function appears once. */
/* { dg-do compile { target size_trials } } */
/* { dg-options "-Os -g -Wstack-usage=64 -fstack-usage" } */
#include "support/test.h"

struct far { char gap[5000]; int a, b, c, d; };
void use(char *);

void start(struct far *p, int x) { /* { dg-warning "stack usage is" } */
  char buffer[100];
  p->a = p->b = p->c = p->d = x;
  use(buffer);
}
/* { dg-final { scan-assembler-times {\nstart:} 1 } } */
/* { dg-final { scan-stack-usage-times {:start\t} 1 } } */
