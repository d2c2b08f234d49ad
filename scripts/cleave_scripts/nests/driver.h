/* What the generated table of nests tells driver.c. */
#include <stddef.h>

enum contents { FLOATS, DOUBLES, WORDS, PERCENTS, INDICES };

struct array {
  enum contents contents;
  size_t count;
  size_t pitch; /* If not 0, the nest takes pointers to rows of this length. */
};

struct nest {
  const char *name;
  void (*call)(void **arrays);
  const struct array *arrays; /* Ends with a count of 0. */
};

extern const struct nest nests[]; /* Ends with a null name. */
