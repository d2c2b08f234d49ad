// When do two accesses to one array touch the same place?
//
//   for (i = 0; i < n; i++)
//     for (j = 0; j < m; j++)            source a[i][j], sink a[i - 1][j + 2]:
//       a[i][j] = a[i - 1][j + 2];       directions (<, >), distances (1, -2)
//
// Cheap tests prove independence or rule out directions. With 0 <= i < n:
//
//   ZIV                 a[k], a[k + 1]                       independent
//   GCD                 a[2*i], a[4*i + 1]                   independent
//   strong SIV          a[i + k], a[i]                       distance k
//   weak-zero SIV       a[i], a[k]                           split at iteration k
//   weak-crossing SIV   a[i], a[n - 1 - i]                   split where the counters sum to n - 1
//   general SIV         a[2*i + 2], a[i]                     direction <
//   loop bounds         a[i], a[i + n]                       independent
//   MIV (Banerjee)      a[i + j], a[i + j + 2*n]; j < n      independent
//   Delta               a[i + 1][i + j], a[i][i + j]         distances (1, -1)
//
// The solver then checks the vectors that are left against all subscripts and bounds together, one
// loop at a time, so the result is exact for the problem as stated.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "math/affine.h"
#include "math/solver.h"
#include "math/system.h"

namespace cleave {

struct SubscriptProblem {
  // Distinct variables, outermost first, each stepping by 1.
  std::vector<Variable> source_counters, sink_counters;
  // This many counters at the front of each list belong to the same loops.
  unsigned common = 0;
  // The bounds of all counters, and facts on the other variables, which are invariant symbols.
  System domain;

  // Meets when [source, source + source_extent) overlaps [sink, sink + sink_extent).
  struct Pair {
    Affine source, sink;
    Integer source_extent = 1, sink_extent = 1; // Positive.
  };
  // All must meet. With none, the accesses always do.
  std::vector<Pair> subscripts;
};

// The source's counter against the sink's.
enum class Direction : std::uint8_t { Less, Equal, Greater };

// Both lists have an entry for each common loop.
struct DependenceVector {
  std::vector<Direction> directions;
  // The sink's counter minus the source's, over symbols; empty where not known to be fixed.
  std::vector<std::optional<Affine>> distances;
};

// Where to cut a loop so that neither part carries the dependence.
struct SplitPoint {
  enum class Kind : std::uint8_t {
    Peel,    // One side touches the shared place only when its counter is AT.
    Crossing // The two counters add up to AT.
  };
  Kind kind = Kind::Peel;
  unsigned level = 0; // A common loop; the outermost is 0.
  Affine at;          // Over symbols only. It may lie outside the loop's range.
};

// From the simplest to the most general.
enum class DependenceTest : std::uint8_t {
  Ziv,
  Gcd,
  StrongSiv,
  WeakZeroSiv,
  WeakCrossingSiv,
  GeneralSiv,
  Bounds,
  Miv,
  Delta,
  Solver,
  Undecided // The budget ran out, so some of the vectors may be infeasible.
};

const char *test_name(DependenceTest test);

struct SubscriptResult {
  // Every feasible direction vector, lexicographically negative ones too, in sorted order. The
  // accesses are independent if there is none.
  std::vector<DependenceVector> vectors;
  std::optional<SplitPoint> split;
  // The test that proved independence, or the most general one that shaped the vectors.
  DependenceTest decided_by = DependenceTest::Ziv;
};

// Only the solver spends BUDGET. Running out of it loses precision, never a dependence.
SubscriptResult test_subscripts(const SubscriptProblem &problem, Budget &budget);

} // namespace cleave
