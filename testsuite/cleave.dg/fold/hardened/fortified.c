/* A fortified call becomes the plain one where its length fits. Each near miss must still fail. */
/* { dg-do run } */
/* { dg-options "-O2 -Wno-stringop-overflow" } */
#include "../support/rule.h"

/* The checked routines. These carry on, so the room is only the first part of the buffer. */
#define CHECKED(name, type)                                                                        \
  void *checked_##name(void *to, type from, usize length, usize room) __asm__("__" #name "_chk");  \
  void *checked_##name(void *to, type from, usize length, usize room) {                            \
    fired |= length > room;                                                                        \
    return to;                                                                                     \
  }
CHECKED(memcpy, const void *)
CHECKED(memmove, const void *)
CHECKED(memset, int)
CHECKED(strncpy, const char *)

char out[600];

RULE(two_parts, u8 head, u8 body, u8 room, int unused) {
  GIVEN(head <= room && body <= room - head + miss);
  __builtin___memcpy_chk(out + head, buffer, body, room - head); /* { dg-optimized "fortified call" } */
}

RULE(shifted_down, u8 from, u8 used, u8 room, int unused) {
  GIVEN((miss || from <= used) && used <= room);
  __builtin___memmove_chk(out, out + from, (u8)(used - from), room); /* { dg-optimized "fortified call" } */
}

RULE(whole_elements, u8 count, u8 room, int unused, int unused_too) {
  GIVEN(count <= room / 4 + miss);
  __builtin___memset_chk(out, 1, count * 4, room); /* { dg-optimized "fortified call" } */
}

RULE(shorter_of_two, u8 wanted, u8 room, int unused, int unused_too) {
  __builtin___strncpy_chk(out, buffer, wanted < room + miss ? wanted : room + miss, room); /* { dg-optimized "fortified call" } */
}

/* The plain call does what the checked one would have. */
__attribute__((noipa)) static void copy(u8 head, u8 body, u8 room) {
  if (head + body <= room)
    __builtin___memcpy_chk(out + head, "xyz", body, room - head); /* { dg-optimized {removed the check on a fortified call: body <= room - head, given head \+ body <= room} } */
}

__attribute__((destructor)) static void check_copy(void) {
  copy(2, 3, 5);
  if (__builtin_memcmp(out + 2, "xyz", 3) != 0)
    __builtin_abort();
}
