/* What generated kernels and their drivers can call. */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A trial's result is all that it observed, in order, and then the contents of its buffers. */
void observe(uint64_t value);
void observe_real(double value);
/* Observes its arguments and ends the trial, as a failed safety check would. */
void fail(int check, long value) __attribute__((noreturn, cold));

/* The rest is for drivers. A driver returns 0 to reject the values it drew, and is run again. */
struct test {
  const char *name;
  int (*driver)(void);
  int trials;
};
extern const struct test tests[]; /* Ends with a null name. */

long draw(long low, long high); /* Both ends are included. */
int one_in(long n);
long draw_trips(void); /* For a lone loop: up to a few thousand. */
long draw_side(void);  /* For a loop in a nest: up to a few hundred. */
long draw_lanes(void); /* A few vectors' worth of elements, with every remainder. */
/* Prints a value, if the runtime was compiled with -DTRACE. */
long traced(const char *name, long value);

/* Rejects the draws, unless CONDITION holds. */
void require(int condition);

/* Before it calls its kernel, a driver walks the same loops to see what they touch. Both functions
   reject the draws when that is too much. An index is a double so that -1 differs from SIZE_MAX. */
void iterate(void);
void touch(int slot, double index);
/* OBJECT if anything was touched in SLOT, and otherwise null. */
void *if_touched(int slot, void *object);
/* For a checked array: an index that every length rejects touches nothing. */
void touch_checked(int slot, double index);
/* A length for a checked array, now and then too short. Nothing past it will be allocated. */
long draw_length(int slot);

/* SHORT reals have 8 significant bits, so the product of two is exact. */
enum contents { BYTES, FLOATS, DOUBLES, SHORT_FLOATS, SHORT_DOUBLES, INDICES };
enum { INDEX_RANGE = 37 }; /* INDICES are ints from 0 up to but not including this. */

/* Element 0 of a random array that has just the elements touched. Mostly it begins or ends at an
   unmapped page; in some trials arrays of one nonzero FAMILY overlap or abut instead. */
void *buffer(int slot, enum contents contents, size_t element_size, int family);
/* SIZE bytes beside an unmapped page that are no part of the result, as addresses must not be. */
void *unobserved(int slot, size_t size);
/* Fills an object of the program's own, and makes it part of the result. */
void adopt(void *object, size_t size, enum contents contents);

/* An object to point into, for kernels that only compare and subtract pointers. */
extern char pointer_pool[1 << 19];

/* A fixed address that stands for device registers. A board defines it as a piece of its RAM. */
#ifndef DEVICE
#include <sys/mman.h>
#define DEVICE 0x70013000u
#define MAP_DEVICE(size)                                                                           \
  mmap((void *)DEVICE, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0)
#endif
/* On x86 Linux, observes each access to the first SIZE bytes at DEVICE for the rest of the trial:
   its address, its direction and what it stored. Each read then gives a new value. */
void record_device(size_t size);

#ifdef __cplusplus
}
#endif
