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

#endif
