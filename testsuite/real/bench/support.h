/* What the drivers of bench-real share. It is compiled once, by stock GCC. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The whole of a file, and in COUNT how many elements of SIZE bytes it has. */
void *read_array(const char *path, size_t size, size_t *count);
/* The next of a fixed sequence of numbers between -1 and 1. */
double uniform(void);
double *random_doubles(size_t count);
/* A positive definite matrix of order N. */
double *random_symmetric(size_t n);
/* Adds a result to the hash that is printed at exit. */
void digest(const void *data, size_t bytes);
/* Exits with a message unless the library's call SUCCEEDED. */
void require(int succeeded, const char *what);

#ifdef __cplusplus
}
#endif

#endif
