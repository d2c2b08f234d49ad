/* TWINS(type, name, (parameters), (arguments)) { body }

   Compiles one body twice: as NAME, which cleave may change, and as NAME_stock, which it may not.
   Remarks still point at the lines of the body. TWINS_AS also takes the parameters of the two outer
   functions, for `restrict`, which would otherwise be that of an inlined call. */
#include <cleave.h>

#define TWINS_AS(type, name, outer, parameters, arguments)                                         \
  static inline __attribute__((always_inline)) type name##_body parameters;                        \
  __attribute__((noipa)) type name outer { return name##_body arguments; }                         \
  CLEAVE_OFF __attribute__((noipa)) type name##_stock outer { return name##_body arguments; }      \
  static inline __attribute__((always_inline)) type name##_body parameters

#define TWINS(type, name, parameters, arguments)                                                   \
  TWINS_AS(type, name, parameters, parameters, arguments)
