/* What the standard says of the results of the string functions. */
/* { dg-do run } */
#include "../support/rule.h"

RULE(memchr_stays_inside, u8 from, u8 n, int unused, int unused_too) {
  const char *text = somewhere(from);
  GIVEN(n < 100);
  const char *found = __builtin_memchr(text, ' ', n);
  GIVEN(found);
  DEAD((usize)(found - text) + miss >= n);
}

RULE(strnlen_stays_below_its_limit, u8 from, u8 n, u8 room, int unused) {
  GIVEN(n < room + miss && n < 100);
  DEAD(__builtin_strnlen(somewhere(from), n) >= room);
}

RULE(strchr_stays_in_its_string, u8 from, int unused, int unused_too, int unused_also) {
  const char *text = somewhere(from);
  const usize length = __builtin_strlen(text);
  const char *found = __builtin_strchr(text, 'g');
  GIVEN(found);
  DEAD((usize)(found - text) + 2 * miss > length);
}

RULE(span_of_a_string, u8 from, int unused, int unused_too, int unused_also) {
  const char *text = somewhere(from);
  const usize length = __builtin_strlen(text);
  DEAD(__builtin_strcspn(text, ",;") + miss > length);
}

RULE(string_is_changed, u8 from, int unused, int unused_too, int unused_also) {
  char *text = somewhere(0);
  char *gap = somewhere(2);
  if (miss)
    *gap = 0;
  const usize length = __builtin_strlen(text);
  if (miss)
    *gap = ' ';
  DEAD(__builtin_strcspn(text, ",;") > length);
}

RULE(fields_of_a_line, u8 n, int unused, int unused_too, int unused_also) {
  const char *at = somewhere(0), *end = at + n % 32, *gap;
  while ((gap = __builtin_memchr(at, ' ', end - at))) {
    at = gap + 1;
    DEAD(at + miss > end);
  }
}
