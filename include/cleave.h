/* What a program can say to the cleave GCC plugin. This header works in C and C++, with any
   compiler, and with or without the plugin.

   SPDX-License-Identifier: 0BSD
   Unlike the plugin, this file is under the Zero-Clause BSD licence: use, copy, change and
   distribute it for any purpose, with no conditions and no warranty. */
#ifndef CLEAVE_H
#define CLEAVE_H

/* CLEAVE_OFF void f(void) { ... }

   Keeps every cleave pass away from one function. With the plugin loaded the function is not
   inlined, since its code would then be optimized as part of the caller. An always_inline function
   is still inlined, and turns cleave off in its callers. */
#ifdef __has_attribute
#if __has_attribute(__cleave_off__)
#define CLEAVE_OFF __attribute__((__cleave_off__))
#endif
#endif
#ifndef CLEAVE_OFF
#define CLEAVE_OFF
#endif

/* cleave_constant_p(x)

   Like __builtin_constant_p(x), and the same thing without the plugin. With it, the answer is 1 as
   soon as x is a literal or is proved to have one value, which then takes the place of x. The answer
   is 0 only after the loop passes. X is a number, a pointer or a GNU vector, and is not evaluated.

   The call inside the second builtin only marks it for the plugin. No code is ever emitted for it,
   so objects compiled for LTO link without the plugin too. */
#ifdef __has_attribute
#if __has_attribute(__cleave_query__)
#define __CLEAVE_MARKER __attribute__((__cleave_query__, __const__, __nothrow__, __leaf__))
#ifdef __cplusplus
extern "C++" {
__CLEAVE_MARKER int __cleave_query(int, ...);
/* Promoting a float would draw a warning that the builtin does not. */
template <class> struct __cleave_if_float {};
template <> struct __cleave_if_float<float> { typedef int __type; };
template <class _Value>
__CLEAVE_MARKER typename __cleave_if_float<_Value>::__type __cleave_query(int, _Value);
}
#else
__CLEAVE_MARKER int __cleave_query(int, ...);
#endif
#define cleave_constant_p(x)                                                                       \
  ((__builtin_constant_p(x) | __builtin_constant_p(__cleave_query(0, (x)))) ? 1 : 0)
#endif
#endif
#ifndef cleave_constant_p
#ifdef __GNUC__
#define cleave_constant_p(x) __builtin_constant_p(x)
#else
#define cleave_constant_p(x) 0
#endif
#endif

#endif
