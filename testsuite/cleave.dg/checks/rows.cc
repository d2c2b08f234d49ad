// Checks on the rows of a vector of vectors. One row and one column are read throughout, and are
// also among those that are written.
// { dg-do run }
// { dg-options "-O3 -std=c++17 -D_GLIBCXX_ASSERTIONS -Wall -Wextra" }
// { dg-additional-options "-march=x86-64-v3" { target avx2_runtime } }
// { dg-require-effective-target exceptions }
#include "../support/containers.h"

using Table = std::vector<std::vector<int>>;

TWINS(void, relax, (Table &cost, int n, int via), (cost, n, via)) {
  for (int from = 0; from < n; from++) // { dg-optimized "removed . checks, split .* vectorized" "" { target { avx2_runtime && { ! gcc15 } } } }
    for (int to = 0; to < n; to++)
      if (cost[from][via] < 900 && cost[from][via] + cost[via][to] < cost[from][to])
        cost[from][to] = cost[from][via] + cost[via][to];
}

int main() {
  for (int n : {1, 2, 9, 40})
    for (int via : {0, n / 2, n - 1}) {
      Table cost;
      for (int row = 0; row < n; row++)
        cost.push_back(noise<int>(n));
      COMPARE(relax, cost, n, via);
      // With a negative diagonal, the row and the column change on the way.
      cost[via][via] = -5;
      COMPARE(relax, cost, n, via);
      cost[n - 1].pop_back();
      COMPARE_ENDING(Ending::Aborted, relax, cost, n, via);
    }
}
