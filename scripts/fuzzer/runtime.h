/* What generated kernels and their drivers can call. */

#include <stddef.h>
#include <stdint.h>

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
/* Prints a value when the program is run with an argument. */
long traced(const char *name, long value);

/* Before it calls its kernel, a driver walks the same loops to see what they touch. Both functions
   return 0 when that is too much. An index is a double so that -1 differs from SIZE_MAX. */
int iterate(void);
int touch(int slot, double index);
/* For a checked array: an index that every length rejects touches nothing. */
void touch_checked(int slot, double index);
/* A length for a checked array, now and then too short. Nothing past it will be allocated. */
long draw_length(int slot);

enum contents { BYTES, FLOATS, DOUBLES, INDICES };
enum { INDEX_RANGE = 37 }; /* INDICES are ints from 0 up to but not including this. */

/* Element 0 of a random array that has just the elements touched. Mostly it begins or ends at an
   unmapped page; in some trials arrays of one nonzero FAMILY overlap or abut instead. */
void *buffer(int slot, enum contents contents, size_t element_size, int family);
/* Fills an object of the program's own, and makes it part of the result. */
void adopt(void *object, size_t size, enum contents contents);
