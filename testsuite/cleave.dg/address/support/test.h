#include <stddef.h>
#include <stdint.h>

#define KERNEL __attribute__((noipa))
#define CHECK(condition) ((condition) ? (void)0 : __builtin_abort())

/* Memory at a constant address. A board defines DEVICE as a piece of its RAM. */
#if !defined DEVICE && __has_include(<sys/mman.h>)
#include <sys/mman.h>
#define MAP_DEVICE(size)                                                                           \
  mmap((void *)DEVICE, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0)
#else
#define MAP_DEVICE(size)
#endif
#ifndef DEVICE
#define DEVICE 0x70013000u
#endif

#define REG(offset) (*(volatile uint32_t *)(uintptr_t)(DEVICE + (offset)))
