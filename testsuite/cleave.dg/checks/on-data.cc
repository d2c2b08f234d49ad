// Checks on data, on rows, under conditions, and on sizes that only an inner loop loads.
// { dg-do run }
// { dg-options "-O2 -ffp-contract=off -D_GLIBCXX_ASSERTIONS -Wall -Wextra" }
// { dg-require-effective-target libstdc++ }
// { dg-require-effective-target exceptions }
#include "../support/containers.h"

using Words = std::vector<unsigned>;
using Table = std::vector<Words>;

// A scan of the indices decides the check on them.
TWINS(void, gather, (Words & out, const Words &at, const Words &table), (out, at, table)) {
  for (size_t i = 0; i < out.size(); i++) // { dg-optimized "removed \[0-9\] checks, \[^k\]" }
    out[i] = table.at(at.at(i)) * 3;
}

TWINS(void, hashed, (Words & out, const Words &keys, const Words &table), (out, keys, table)) {
  unsigned state = 0;
  for (size_t i = 0; i < out.size(); i++) { // { dg-optimized "removed 1 check.*kept 1 check on data" }
    state = (state * 5 + keys.at(i)) % 1000;
    out[i] = table.at(state);
  }
}

TWINS(void, conditional, (Words & out, const Words &wanted, const Words &more), (out, wanted, more)) {
  for (size_t i = 0; i < out.size(); i++) // { dg-optimized "removed 2 checks" }
    if (wanted.at(i) & 1)
      out[i] += more.at(i);
}

TWINS(void, rows, (Table & out, const Table &in, size_t n), (out, in, n)) {
  for (size_t i = 0; i < n; i++) // { dg-optimized "removed \[0-9\]+ checks" "" { target { ! gcc15 } } }
    for (size_t j = 0; j < n; j++) { // { dg-optimized "removed \[0-9\]+ checks" "" { target gcc15 } }
      unsigned sum = 0;
      for (size_t k = 0; k < n; k++)
        sum += in.at(i).at(k) * in.at(k).at(j);
      out.at(i).at(j) = sum;
    }
}

// Behind pointers, the size of C may be loaded only once the inner loop is known to end.
TWINS(void, flat, (Words * c, const Words *a, size_t n), (c, a, n)) {
  for (size_t j = 0; j < n; j++) { // { dg-optimized "removed \[0-9\]+ checks" }
    unsigned sum = 0;
    for (size_t k = 0; k < n; k++)
      sum += a->at(k * n + j);
    c->at(j) = sum;
  }
}

DRIVER static void compare_flat(size_t n) {
  const Words a = noise<unsigned>(n * n), too_short(n * n - n);
  Words ours(n), theirs(n);
  flat(&ours, &a, n);
  flat_stock(&theirs, &a, n);
  if (ours != theirs)
    std::exit(1);
  try {
    flat(nullptr, &too_short, n);
    std::exit(1);
  } catch (const std::out_of_range &) {
  }
}

DRIVER int main() {
  for (const size_t n : {1, 2, 9, 33, 257}) {
    const Words out(n), full = noise<unsigned>(1000);
    Words at = noise<unsigned>(n), odd(n, 1);
    COMPARE(gather, out, at, full);
    COMPARE(hashed, out, at, full);
    COMPARE_ENDING(Ending::Threw, gather, out, Words(n - 1), full);
    COMPARE_ENDING(Ending::Threw, hashed, out, Words(n - 1), full);
    COMPARE_ENDING(Ending::Threw, hashed, out, odd, Words(1));
    at[n / 2] = 1000;
    COMPARE_ENDING(Ending::Threw, gather, out, at, full);
    COMPARE(conditional, out, at, full);
    COMPARE(conditional, out, out, Words());
    COMPARE_ENDING(Ending::Threw, conditional, out, odd, Words(n - 1));
  }
  for (const size_t n : {1, 2, 9, 33}) {
    Table in, out(n, Words(n));
    while (in.size() < n)
      in.push_back(noise<unsigned>(n));
    COMPARE(rows, out, in, n);
    COMPARE_ENDING(Ending::Threw, rows, out, in, n + 1);
    out[n / 2].pop_back();
    COMPARE_ENDING(Ending::Threw, rows, out, in, n);
    compare_flat(n);
  }
}
