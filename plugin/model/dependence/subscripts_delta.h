// The ZIV, GCD, SIV and Delta tests (Goff, Kennedy and Tseng, "Practical Dependence Testing").
//
// A subscript that involves the counters s and t of a single loop confines them to a line in the
// (s, t) plane. A second one for the same loop cuts the line down to a point, or to nothing. What
// is known of each loop is substituted into the other subscripts, which may simplify in turn:
//
//   a[i + 1][i + j] against a[i][i + j]:   t_i = s_i + 1, and then t_j = s_j - 1
//
// Loop bounds play no part here.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/dependence/subscripts.h"

namespace cleave {

// The condition 0 <= FORM <= WIDTH. It is an equation unless accesses can overlap in part.
struct Band {
  Affine form;
  Integer width;

  // Divides out the coefficients' common factor. Returns false if no integers satisfy the band.
  bool normalize();
};

// The condition under which PAIR meets.
Band meeting_band(const SubscriptProblem::Pair &pair);

// What the subscripts say about the two counters of one common loop.
class LoopConstraint {
public:
  enum class Kind : std::uint8_t { Any, Distance, Line, Point };

  LoopConstraint(Variable source, Variable sink) : source_(source), sink_(sink) {}

  Kind kind() const;
  // The sink's counter minus the source's.
  Affine difference() const { return Affine::variable(sink_) - Affine::variable(source_); }
  bool is_in(const Affine &form) const { return form.mentions(source_) || form.mentions(sink_); }
  // The SIV test that applies to an EQUATION in these counters.
  DependenceTest classify(const Affine &equation) const;

  // Adds an EQUATION that is reduced, normalized and has these counters and no others. Returns
  // false if nothing is left.
  bool intersect(const Affine &equation);
  // Eliminates from BAND the counters that the constraint determines, scaling it up if need be.
  // Returns whether there were any.
  bool reduce(Band &band) const;

  std::optional<Affine> distance() const;
  std::optional<SplitPoint> split_point(unsigned level) const;

private:
  struct Equation {
    Affine form;    // Is zero.
    Variable pivot; // The counter it eliminates, which no other equation has.
  };

  static bool eliminate(const Equation &equation, Band &band);
  std::optional<Affine> fixed_value(const Affine &form) const;

  Variable source_, sink_;
  std::vector<Equation> equations_; // None, a line, or the two coordinates of a point.
};

struct DeltaResult {
  bool independent = false; // If so, only TEST has a meaning.
  DependenceTest test = DependenceTest::Ziv;
  std::vector<LoopConstraint> loops; // One for each common loop.
  std::vector<Band> unresolved;      // What the loops' constraints do not express.
};

// Works on BANDS, which are over the variables of PROBLEM.
DeltaResult delta_test(const SubscriptProblem &problem, std::vector<Band> bands);

// How many loops of PROBLEM, common or not, have a counter in FORM.
unsigned count_loops(const SubscriptProblem &problem, const Affine &form);

} // namespace cleave
