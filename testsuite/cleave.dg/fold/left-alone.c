/* Tests that are provable, or look it, but must stay. */
/* { dg-do run } */
/* { dg-options "-O2 -fplugin-arg-cleave-force" } */
#include <cleave.h>
#include <limits.h>
#include <setjmp.h>
#include <stddef.h>

static volatile int effect;

CLEAVE_OFF int switched_off(int i, int j, int n, int m) {
  return i < n && j < m && i + j >= n + m; /* { dg-bogus "cleave: removed" } */
}

/* Removing the branch would lose what it says. */
__attribute__((noipa)) void assumption(int i, int j, int n, int m) {
  if (i < n && j < m) {
    effect = 1;
    if (i + j >= n + m) /* { dg-bogus "cleave: removed" } */
      __builtin_unreachable();
  }
}

/* GCC may compute a + 1 whatever a is. */
__attribute__((noipa)) int guarded_sum(int a, int b) {
  if (a < b)
    return -1;
  if (a != INT_MAX)
    if (a + 1 != b + b)
      return 1;
  return 0;
}

/* The walk passes through the address just below null. */
struct item {
  long key;
  struct link {
    struct link *next;
  } link;
};

__attribute__((noipa)) int walk(struct link *first) {
  int count = 0;
  for (char *at = (char *)first - offsetof(struct item, link);; count++) {
    if ((__UINTPTR_TYPE__)at + offsetof(struct item, link) == 0)
      return count;
    at = (char *)((struct item *)at)->link.next - offsetof(struct item, link);
  }
}

static jmp_buf again;
__attribute__((noipa)) int returns_twice(int i, int j, int n, int m) {
  if (setjmp(again))
    return 2;
  return i < n && j < m && i + j >= n + m; /* { dg-bogus "cleave: removed" } */
}

int main(void) {
  struct item last = {2, {0}}, first = {1, {&last.link}};
  assumption(1, 2, 3, 4);
  return switched_off(1, 2, 3, 4) || guarded_sum(INT_MAX, 0) != 0 || walk(&first.link) != 2 ||
         returns_twice(1, 2, 3, 4);
}
