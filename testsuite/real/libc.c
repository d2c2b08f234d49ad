/* Prints results from the parts of a C library that newlib's testsuite does not reach: the
   mathematics, conversions of floating point, sorting, searching, allocation and time. */
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static double (*const doubles[])(double) = {sin,  cos, tan, asin,   atan,  exp, expm1, log, log1p,
                                            cbrt, erf, j0,  lgamma, tgamma, y1, sinh,  rint};
static float (*const floats[])(float) = {sinf, cosf, tanf, expf, logf, cbrtf, erff, j1f, tanhf};

static void mathematics(double x) {
  for (size_t i = 0; i < COUNT(doubles); i++)
    printf("%a ", doubles[i](x));
  for (size_t i = 0; i < COUNT(floats); i++)
    printf("%a ", floats[i](x));
  printf("%a %a %a %a\n", pow(x, 1.7), fmod(x, 0.3), hypot(x, 3), jn(5, x));
}

static void conversions(double x) {
  char text[600];
  double back;
  snprintf(text, sizeof text, "%.40g %f %llo", x, x, (long long)fmod(x, 1e18));
  sscanf(text, "%lf", &back);
  printf("%s %a %a\n", text, back, strtof(text, NULL));
}

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void sorting(size_t count) {
  int *items = calloc(count, sizeof *items);
  for (size_t i = 0; i < count; i++)
    items[i] = rand() % 1000;
  items = realloc(items, 2 * count * sizeof *items);
  qsort(items, count, sizeof *items, by_value);
  unsigned hash = 0;
  for (size_t i = 0; i < count; i++)
    hash = 31 * hash + items[i];
  printf("%u\n", hash);
  free(items);
}

static void searching(size_t length) {
  char text[2000] = "";
  for (size_t i = 0; i < sizeof text - 1; i++)
    text[i] = "abB"[rand() % 3];
  const char *tail = text + sizeof text - 1 - length;
  printf("%td %td %td %zu\n", strstr(text, tail) - text, strcasestr(text, tail) - text,
         (char *)memmem(text, sizeof text, tail, length) - text, strspn(tail, "ab"));
}

static void calendar(time_t moment) {
  char text[100];
  struct tm parts = *localtime(&moment);
  strftime(text, sizeof text, "%c %j %U %V %Z", &parts);
  parts.tm_mday += 400;
  printf("%s %lld\n", text, (long long)mktime(&parts));
}

int main(void) {
  setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
  for (int i = 1; i <= 400; i++) {
    double x = ldexp(drand48() - 0.3, i % 2 ? i % 9 : 5 * i - 1000);
    mathematics(x);
    conversions(x);
    sorting(i);
    searching(i);
    calendar(i * 5000011);
  }
  return 0;
}
