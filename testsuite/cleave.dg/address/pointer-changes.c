/* Near miss: the same variable holds another pointer by the time of the later accesses. */
/* { dg-do run } */
/* { dg-options "-Os -fplugin-arg-cleave-force" } */
#include "support/test.h"

struct node { char gap[4200]; volatile int a, b, c; struct node *next; };

KERNEL int walk(struct node *p, int skip) {
  int sum = 0;
  for (; p; p = p->next) {
    sum = sum * 10 + p->a;
    p->b = sum;
    if (skip && p->next)
      p = p->next;
    p->c = p->a;
  }
  return sum;
}

int main(void) {
  static struct node n[3];
  for (int i = 0; i < 3; i++) {
    n[i].a = i + 1;
    n[i].next = i < 2 ? &n[i + 1] : NULL;
  }
  CHECK(walk(n, 1) == 13 && n[0].c == 0 && n[1].c == 2 && n[1].b == 0 && n[2].b == 13);
  CHECK(walk(n, 0) == 123 && n[0].c == 1 && n[1].b == 12);
}
