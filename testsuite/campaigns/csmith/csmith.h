/* Stands in for Csmith's runtime, whose headers and inlined checksum take longer to compile than a
   small program does. */
#include <limits.h>
#include <stdint.h>

#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define assert(condition)
#define printf __builtin_printf
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define FLT_MAX __FLT_MAX__
#define DBL_MAX __DBL_MAX__
#include <safe_math.h>

static uint64_t checksum;

__attribute__((noipa)) static void mix_into_checksum(uint64_t value) {
  checksum = ((checksum ^ checksum >> 29) + value) * 0x9e3779b97f4a7c15u;
}

#define platform_main_begin()
#define crc32_gentab()
#define transparent_crc(value, name, verbose) mix_into_checksum(value)
#define platform_main_end(crc, verbose) printf("%llx\n", (unsigned long long)checksum)

/* GCC then cannot tell that a variable never changes, and compute the program's result itself. */
#define static
