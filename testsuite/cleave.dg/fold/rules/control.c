/* Facts that come from control flow. */
/* { dg-do run } */
#include "../support/rule.h"

RULE(chain_of_branches, int a, int b, int c, int d) {
  GIVEN(a < b);
  GIVEN(b <= c + miss);
  GIVEN(c < d);
  DEAD(a + 1 >= d);
}

RULE(disequalities, u32 a, u32 b, u32 c, int unused) {
  GIVEN(a <= b && b <= c && a != b && (miss || b != c));
  DEAD(c - a < 2);
}

RULE(merged_booleans, int a, int b, int c, int d) {
  _Bool bad = (a >= b) | !(b <= c + miss);
  GIVEN(!bad & (c <= d));
  DEAD(a >= d);
}

RULE(disjunction, int i, int a, int b, int n) {
  GIVEN(((i < a) | (i < b)) && a <= n && b <= n + miss);
  DEAD(i >= n);
}

RULE(booleans_kept_as_integers, int a, int b, int c, int unused) {
  int ordered = (a < b) + (b < c);
  GIVEN(ordered >= 2 - miss);
  DEAD(a + 1 >= c);
}

RULE(one_side_of_a_test, u32 i, u32 n, u32 cap, u32 other) {
  GIVEN(i < n && n <= cap + miss);
  if ((i >= cap) | (other == 3))
    DEAD(other != 3);
}

RULE(case_range, int kind, int n, int m, int unused) {
  GIVEN(kind + m < n);
  switch (kind) {
  case 2 ... 4:
  case 9:
    DEAD(m + 2 + miss >= n);
    break;
  case 0:
    effect = 1;
    break;
  case 17:
    effect = 2;
  }
}

RULE(default_excludes_cases, int kind, int n, int m, int unused) {
  GIVEN(kind >= 0 && kind + m < n);
  switch (kind) {
  case 0:
    effect = 1;
    break;
  case 1:
    effect = 2;
    break;
  case 2:
    effect = 3;
    break;
  default:
    DEAD(m + 3 + miss >= n);
  }
}

RULE(dead_cases, int a, int b, int c, int unused) {
  GIVEN(a < b && b < c && c <= a + 4 + miss);
  switch (c - a) {
  case 1:
    DEAD(1);
    effect = 1;
    break;
  case 2:
    effect = 2;
    break;
  case 3:
    effect = 3;
    break;
  case 4:
    effect = 4;
    break;
  default:
    DEAD(1);
  }
}

RULE(every_arm_of_a_phi, u32 i, u32 j, u32 n, int which) {
  u32 k;
  if (which) {
    GIVEN(i < n / 2);
    k = 2 * i + 1;
    effect = 1;
  } else {
    GIVEN(j != 0 && j <= n);
    k = j - 1 + miss;
  }
  DEAD(k >= n);
}

RULE(facts_of_every_arm, int i, int a, int n, int which) {
  if (which) {
    GIVEN(i < a && a <= n);
    effect = 1;
  } else {
    GIVEN(i + a < n && a >= -miss);
    effect = 2;
  }
  DEAD(i >= n);
}

RULE(flag_recovers_facts, int i, int a, int n, int which) {
  int ok = 0;
  if (i < a && a <= n + miss) {
    effect = 1;
    ok = which;
  }
  for (int k = 0; k < n; k++)
    effect = k;
  if (ok)
    DEAD(i >= n);
}

RULE(sentinel_rules_out_an_arm, int i, int a, int n, int unused) {
  int found = -1;
  if (i >= 0 && i < a) {
    effect = 1;
    found = i;
  }
  for (int k = 0; k < n; k++)
    effect = k;
  if (found != -1 && a <= n + miss)
    DEAD(found >= n);
}

RULE(ring_step, usize i, usize n, usize cap, int unused) {
  GIVEN(i < n + miss && n <= cap);
  usize next = i + 1 == n ? 0 : i + 1;
  DEAD(next >= cap);
}

/* GCC 11 drops an assumption that it cannot turn into a range before any pass of ours runs. */
#if __GNUC__ >= 12
__attribute__((noipa)) static int is_ordered(int a, int b, int c) { return a < b && b < c; }

RULE(assumption, int a, int b, int c, int unused) {
  GIVEN(is_ordered(a, b, c));
  if (a >= b || b >= c)
    __builtin_unreachable();
  DEAD(a + 1 + miss >= c);
}
#endif

RULE(range_from_gcc, u32 x, u32 i, u32 n, int unused) {
  GIVEN((u64)i + 32 - miss * 31 <= n);
  DEAD((u64)i + __builtin_popcount(x) > n);
}
