// CLEAVE_OFF on members, templates and lambdas.
// { dg-do run }
// { dg-options "-O3 -Wall -Wextra -fdump-tree-optimized" }
#include <cleave.h>

struct Counter {
  int value;
  CLEAVE_OFF int member() const { return value + 1; }
};

template <typename T> CLEAVE_OFF T generic(T x) { return x * 3; }

volatile int input = 4;

int main() {
  const auto lambda = [](int x) CLEAVE_OFF { return x - 2; };
  return lambda(generic(Counter{input}.member())) != 13;
}

// { dg-final { scan-tree-dump-times {= [^\n]*member} 1 "optimized" } }
// { dg-final { scan-tree-dump-times {= [^\n]*generic} 1 "optimized" } }
// { dg-final { scan-tree-dump-times {= [^\n]*operator\(\)} 1 "optimized" } }
