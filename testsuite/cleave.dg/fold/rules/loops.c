/* Loop invariants. */
/* { dg-do run } */
#define VALUES 0, 1, 2, 3, 4, 7, 8, 9, 17
#include "../support/rule.h"

RULE(rising_counter, usize first, usize n, usize lo, int unused) {
  GIVEN(lo <= first + miss);
  for (usize i = first; i < n; i++)
    DEAD(i < lo);
}

RULE(falling_counter, usize n, usize cap, int unused, int unused_too) {
  GIVEN(n <= cap + miss);
  for (usize i = n; i-- > 0;)
    DEAD(i >= cap);
}

RULE(mirrored_index, int n, usize cap, int unused, int unused_too) {
  GIVEN(n >= 0 && (usize)n <= cap);
  for (int i = 0; i < n; i++)
    DEAD((usize)(n - 1 - i - miss) >= cap);
}

RULE(until_equal, usize first, usize last, usize n, int unused) {
  GIVEN(first <= last && last <= n + miss);
  for (usize i = first; i != last; i++)
    DEAD(i >= n);
}

RULE(tested_at_the_bottom, u32 n, u32 cap, int unused, int unused_too) {
  GIVEN(n >= 1u - miss && n <= cap);
  u32 i = 0;
  do
    DEAD(i >= cap);
  while (++i < n);
}

RULE(after_the_loop, usize n, usize cap, int unused, int unused_too) {
  GIVEN(n < cap + miss);
  usize i = 0;
  while (i < n && buffer[i] != ',')
    i++;
  DEAD(i >= cap);
}

RULE(stride_divides_bound, usize n, int unused, int unused_too, int unused_also) {
  GIVEN(n % (miss ? 2 : 4) == 0);
  for (usize i = 0; i < n; i += 4)
    DEAD(i + 3 >= n);
}

RULE(blocks_then_tail, usize n, int unused, int unused_too, int unused_also) {
  usize i = 0;
  for (; n - i >= 4; i += 4)
    DEAD(i + 3 + miss >= n);
  for (; i != n; i++)
    DEAD(i >= n);
}

RULE(counters_in_step, u32 n, u64 cap, int unused, int unused_too) {
  GIVEN(2 * (u64)n <= cap + miss);
  u64 out = 0;
  for (u32 i = 0; i < n; i++, out += 2)
    DEAD(out + 1 >= cap);
}

RULE(count_down_while_pointer_rises, u8 from, u8 to, isize n, int unused) {
  char *p = somewhere(from), *end = somewhere(to);
  GIVEN(n <= end - p + miss);
  for (; n > 0; n--, p++)
    DEAD(p >= end);
}

RULE(trailing_pointer, u8 from, u8 to, int unused, int unused_too) {
  char *in = somewhere(from), *end = somewhere(to), *out = in + miss;
  for (; in < end; in++)
    if (*in != ' ') {
      DEAD(out >= end);
      effect = *out++;
    }
}

RULE(at_most_two_for_each, usize n, usize cap, int unused, int unused_too) {
  GIVEN(n <= cap / 2 + miss);
  usize out = 0;
  for (usize i = 0; i < n; i++) {
    if (buffer[i] == ' ')
      effect = out++;
    DEAD(out >= cap);
    out++;
  }
}

RULE(reader_skips_ahead, int n, int cap, int unused, int unused_too) {
  GIVEN(n <= cap + miss);
  for (int in = 0, out = 0; in < n; in++) {
    DEAD(out >= cap);
    if (buffer[in] == ' ')
      in++;
    if (buffer[in] != 'c')
      out++;
  }
}

RULE(merge, u32 n, u32 m, u64 cap, int unused) {
  GIVEN((u64)n + m <= cap + 1 + miss);
  u64 k = 0;
  for (u32 i = 0, j = 0; i < n && j < m; k++) {
    DEAD(k >= cap);
    if (buffer[i] < buffer[j + 1])
      i++;
    else
      j++;
  }
}

RULE(chunks_of_any_size, usize n, usize most, int unused, int unused_too) {
  GIVEN(most != 0);
  for (usize at = 0, left = n; left != 0;) {
    usize chunk = left < most ? left : most;
    DEAD(at + chunk + miss > n);
    at += chunk;
    left -= chunk;
  }
}

RULE(closed_binary_search, int n, int key, int unused, int unused_too) {
  for (int lo = 0, hi = n - 1 + miss; lo <= hi;) {
    int mid = lo + (hi - lo) / 2;
    DEAD(mid < 0 || mid >= n);
    if (buffer[mid] < key * 8)
      lo = mid + 1;
    else
      hi = mid - 1;
  }
}

RULE(halving_search, usize n, int key, int unused, int unused_too) {
  for (usize first = 0, len = n + miss; len > 0;) {
    usize half = len / 2;
    DEAD(first + half >= n);
    if (buffer[first + half] < key * 8) {
      first += half + 1;
      len -= half + 1;
    } else {
      len = half;
    }
  }
}

RULE(ring_cursor, u32 at, u32 size, u32 count, int unused) {
  GIVEN(at < size);
  while (count--) {
    DEAD(at >= size);
    if (++at == size + miss)
      at = 0;
  }
}

RULE(best_so_far, usize n, int unused, int unused_too, int unused_also) {
  GIVEN(n != 0);
  usize best = 0;
  for (usize i = 1; i < n + miss; i++)
    if (buffer[i] > buffer[best])
      best = i;
  DEAD(best >= n);
}

RULE(insertion, usize n, usize cap, int unused, int unused_too) {
  GIVEN(n <= cap + miss);
  for (usize i = 1; i < n; i++)
    for (usize j = i; j > 0 && buffer[j - 1] > buffer[i]; j--)
      DEAD(j >= cap);
}

RULE(triangle, int n, int unused, int unused_too, int unused_also) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n - i - 1 + miss; j++)
      DEAD(j + 1 >= n);
}

RULE(window, usize n, usize m, int unused, int unused_too) {
  GIVEN(m <= n);
  for (usize i = 0; i <= n - m + miss; i++)
    for (usize j = 0; j < m; j++)
      DEAD(i + j >= n);
}

RULE(inner_loop_moves_outer_cursor, usize n, int unused, int unused_too, int unused_also) {
  usize i = 0;
  while (i < n) {
    usize start = i;
    while (i < n && buffer[i] != ' ')
      i++;
    DEAD(i - start + miss > n - start);
    if (i < n)
      i++;
  }
  DEAD(i != n);
}

RULE(row_offset, u32 w, u32 h, u64 len, int unused) {
  GIVEN((u64)w * h <= len + miss);
  u64 row = 0;
  for (u32 y = 0; y < h; y++, row += w)
    for (u32 x = 0; x < w; x++)
      DEAD(row + x >= len);
}

RULE(padded_rows, int w, int h, int stride, i64 len) {
  GIVEN(w <= stride + miss && (i64)stride * h <= len);
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      DEAD((i64)y * stride + x >= len);
}

RULE(heap_descent, u32 i, u32 n, int unused, int unused_too) {
  while (i < n / 2) {
    u32 child = 2 * i + 1;
    if (child + 1 < n + miss && buffer[child] <= buffer[child + 1])
      child++;
    DEAD(child >= n);
    i = child;
  }
}

/* The invariant i >= first holds only while i cannot wrap. */
RULE(counter_may_wrap, u8 first, u8 n, int unused, int unused_too) {
  u8 last = 255 - n;
  int trips = 0;
  for (u8 i = first; (miss ? i <= last : i < last) && trips < 300; i++, trips++)
    DEAD(i < first);
}

RULE(running_index, u32 w, u32 h, u64 len, int unused) {
  GIVEN((u64)w * h <= len + miss);
  u64 k = 0;
  for (u32 y = 0; y < h; y++)
    for (u32 x = 0; x < w; x++, k++)
      DEAD(k >= len);
}
