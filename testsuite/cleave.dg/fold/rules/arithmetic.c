/* Arithmetic that the prover looks through. */
/* { dg-do run } */
#include "../support/rule.h"

RULE(sum_of_inequalities, int i, int j, int n, int m) {
  GIVEN(i < n && j < m);
  DEAD(i + j + 1 + miss >= n + m);
}

RULE(unsigned_sum_does_not_wrap, usize off, usize len, usize cap, usize i) {
  GIVEN((miss || off <= cap) && len <= cap - off && i < len);
  DEAD(off + i >= cap);
}

RULE(overflow_test_by_comparison, u32 off, u32 len, u32 cap, u32 i) {
  u32 end = off + len;
  GIVEN((miss || end >= off) && end <= cap && i < len);
  DEAD(off + i >= cap);
}

RULE(overflow_builtin, usize off, usize len, usize cap, usize i) {
  usize end;
  GIVEN((!__builtin_add_overflow(off, len, &end) || miss) && end <= cap && i < len);
  DEAD(off + i >= cap);
}

RULE(overflow_builtin_cannot_fire, u32 a, u32 b, u32 x, u32 y) {
  u32 sum;
  GIVEN(!__builtin_add_overflow(a, b, &sum) && x <= a && (miss || y <= b));
  DEAD(__builtin_add_overflow(x, y, &sum));
}

RULE(wrap_is_exact, u32 a, u32 b, u32 c, u32 unused) {
  GIVEN(a < b + miss && b < c);
  DEAD(a - b <= a - c);
}

RULE(narrow_difference, u8 head, u8 tail, u8 size, u8 unused) {
  GIVEN((miss || tail <= head) && head < size);
  DEAD((u8)(head - tail) >= size);
}

RULE(range_test_as_unsigned, int x, int lo, int hi, int n) {
  GIVEN((miss || lo <= hi) && hi < n && (u32)x - (u32)lo <= (u32)hi - (u32)lo);
  DEAD(x >= n);
}

RULE(sign_extension, int i, int count, u64 len, int unused) {
  GIVEN(i >= -miss && i < count && (u64)count <= len);
  DEAD((u64)i >= len);
}

RULE(truncation, u64 i, u64 n, u32 cap, int unused) {
  GIVEN(i < n && (miss ? (u32)n : n) <= cap);
  DEAD(i != (u32)i || (u32)i >= cap);
}

RULE(minimum, usize a, usize b, usize i, usize unused) {
  usize n = a < b ? a : b;
  GIVEN(i < n + miss);
  DEAD(i >= a || i + 1 > b);
}

RULE(maximum, int a, int b, int n, int unused) {
  GIVEN(a < n && b < n + miss);
  DEAD((a > b ? a : b) >= n);
}

RULE(absolute_value, int x, int r, int n, int unused) {
  GIVEN(__builtin_abs(x) <= r && r < n + miss);
  DEAD(x + n <= 0);
}

RULE(right_shift, usize bit, usize bits, usize bytes, int unused) {
  GIVEN(bit < bits && bits < 1000 && (bits + 7 - miss) >> 3 <= bytes);
  DEAD(bit >> 3 >= bytes);
}

RULE(variable_shift, u32 x, u32 count, u32 n, int unused) {
  GIVEN(x < n + miss);
  DEAD(x >> (count & 7) >= n);
}

RULE(left_shift, u32 i, u32 n, int unused, int unused_too) {
  GIVEN(i < n >> 2);
  DEAD((i << 2) + 3 + miss >= n);
}

RULE(low_mask, usize hash, usize size, usize len, int unused) {
  GIVEN((miss || size != 0) && size <= len);
  DEAD((hash & (size - 1)) >= len);
}

RULE(round_up, u32 n, u32 i, int unused, int unused_too) {
  GIVEN((miss || n < 1000) && i < n);
  DEAD(i >= ((n + 7) & ~7u));
}

RULE(or_sets_low_bits, u32 i, u32 n, int unused, int unused_too) {
  GIVEN(i < (n & ~3u));
  DEAD((i | (miss ? 7 : 3)) >= n);
}

RULE(or_of_signs, int a, int b, int n, int unused) {
  GIVEN((a | (b + miss)) >= 0 && a + b < n);
  DEAD(a >= n);
}

RULE(exclusive_or, u32 i, u32 n, int unused, int unused_too) {
  GIVEN(i < n && (miss || n % 2 == 0));
  DEAD((i ^ 1) >= n);
}

RULE(division_by_constant, usize i, usize n, int unused, int unused_too) {
  GIVEN(i < n / 3);
  DEAD(3 * i + 2 + miss >= n);
}

RULE(signed_division, int lo, int hi, int unused, int unused_too) {
  GIVEN(lo < hi && (miss || lo >= 0));
  int mid = (lo + hi) / 2;
  DEAD(mid < lo || mid >= hi);
}

RULE(parent_in_heap, usize i, usize n, int unused, int unused_too) {
  GIVEN(i < n && (miss || i > 0));
  DEAD((i - 1) / 2 >= n);
}

RULE(signed_remainder, int x, int n, int len, int unused) {
  GIVEN(n > 0 && n <= len && (miss || x >= 0));
  DEAD((u32)(x % n) >= (u32)len);
}

RULE(division_by_variable, u32 at, u32 w, u32 h, int unused) {
  GIVEN(w != 0 && at < (u64)w * h + miss);
  DEAD(at / w >= h);
}

RULE(whole_chunks, usize n, usize size, usize i, int unused) {
  GIVEN(size != 0 && i < n / size + miss);
  DEAD(i * size >= n);
}

RULE(flattened_signed, int y, int x, int w, int h) {
  GIVEN(0 <= y && y < h && 0 <= x && x < w + miss);
  DEAD(y * w + x >= w * h || y * w + x < 0);
}

RULE(flattened_next_row, int y, int x, int w, int h) {
  GIVEN(0 <= y && y < h - 1 + miss && 0 <= x && x < w);
  DEAD(y * w + x + w >= h * w);
}

RULE(flattened_with_channels, u16 y, u16 x, u16 w, u16 h) {
  GIVEN(y < h && x < w);
  DEAD(((u64)y * w + x) * 3 + 2 + miss >= (u64)w * h * 3);
}

RULE(product_keeps_order, u16 a, u16 b, u16 c, u16 d) {
  GIVEN(a <= c && b <= d + miss);
  DEAD((u64)a * b > (u64)c * d);
}

RULE(size_checked_by_division, u32 rows, u32 columns, u32 len, u32 i) {
  GIVEN(columns != 0 && rows <= len / columns && i < rows + miss);
  DEAD((u64)(columns - 1) * rows + i >= len);
}

RULE(pointer_room, u8 from, u8 to, u8 n, u8 i) {
  char *p = somewhere(from), *end = somewhere(to);
  GIVEN(end - p >= n && i < n + miss);
  DEAD(p + i >= end);
}

RULE(pointer_room_unsigned, u8 from, u8 to, usize n, usize i) {
  char *p = somewhere(from), *end = somewhere(to);
  GIVEN(p <= end && n <= (usize)(end - p) && i < n + miss && i < 100);
  DEAD(p + i >= end);
}

RULE(pointer_into_array, u8 from, u8 n, int unused, int unused_too) {
  char *p = somewhere(from);
  GIVEN(p + n <= &buffer[12 + miss] && n >= 4);
  DEAD(p > &buffer[8]);
}
