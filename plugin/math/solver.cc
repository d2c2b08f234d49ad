// The Omega test (William Pugh, 1991): Fourier-Motzkin elimination made exact for integers.
//
// A lower bound a*x >= L and an upper bound b*x <= U leave room for a real x when a*U - b*L >= 0.
// These conditions, over all pairs of bounds, are the real shadow of x. They certainly leave room
// for an integer when a*U - b*L >= (a - 1)*(b - 1), which is the dark shadow. The solver repeats:
//
// 1. Remove equalities and redundant rows (see Polyhedron).
// 2. If some variable has a == 1 or b == 1 in every pair, its shadows agree: eliminate it. Nearly
//    every question from a compiler is settled by these two steps.
// 3. Otherwise a point in the dark shadow proves NonEmpty, and an empty real shadow proves Empty.
// 4. Any other solution lies close to one of the bounds, on one of finitely many planes called
//    splinters. Try each, or each value of a narrow variable if those are fewer.

#include "math/solver.h"

#include <algorithm>

#include "math/polyhedron.h"

namespace cleave {
namespace {

enum class Shadow : std::uint8_t { Real, Dark };

// How the constraints bound one variable from one side.
struct SideUse {
  unsigned long rows = 0;
  bool all_unit = true; // Every coefficient is 1 or -1.
};

struct Choice {
  Variable variable = 0;
  bool exact = false; // The real and dark shadows are the same.
};

// The planes FORM == 0, FORM == 1, ... FORM == COUNT - 1.
struct Planes {
  Affine form;
  Integer count;
};

Feasibility search(Polyhedron polyhedron, Budget &budget);

// The variable to eliminate next: an exact one if possible, and the one that adds the fewest rows.
Choice choose_variable(const Polyhedron &polyhedron) {
  const std::vector<Interval> &intervals = polyhedron.intervals();
  std::vector<std::pair<SideUse, SideUse>> uses(intervals.size());
  for (const Affine &row : polyhedron.rows())
    for (const Term &term : row.terms()) {
      auto &[lower, upper] = uses[term.variable];
      SideUse &side = term.coefficient > 0 ? lower : upper;
      ++side.rows;
      side.all_unit &= abs(term.coefficient) == 1;
    }
  Choice best;
  std::optional<std::pair<bool, long>> best_rank;
  for (Variable variable = 0; variable < uses.size(); ++variable) {
    const auto &[lower, upper] = uses[variable];
    if (lower.rows + upper.rows == 0)
      continue;
    const unsigned long added = lower.rows * upper.rows +
                                (intervals[variable].high ? lower.rows : 0) +
                                (intervals[variable].low ? upper.rows : 0);
    const bool exact = lower.all_unit || upper.all_unit;
    const std::pair rank(!exact, long(added) - long(lower.rows + upper.rows));
    if (!best_rank || rank < *best_rank) {
      best_rank = rank;
      best = {variable, exact};
    }
  }
  return best;
}

// Adds to POLYHEDRON the shadow of the BOUNDS on VARIABLE. Returns false if the budget ran out.
bool add_shadow(Polyhedron &polyhedron, Variable variable, const VariableBounds &bounds,
                Shadow shadow, Budget &budget) {
  if (!budget.spend(bounds.lower.size() * bounds.upper.size()))
    return false;
  for (const Affine &lower : bounds.lower) {
    const Integer a = lower.coefficient(variable);
    for (const Affine &upper : bounds.upper) {
      const Integer b = -upper.coefficient(variable);
      Affine room = Affine::combination(b, lower, a, upper);
      if (shadow == Shadow::Dark)
        room -= (a - 1) * (b - 1);
      polyhedron.require_nonnegative(std::move(room));
    }
  }
  return true;
}

// The splinters along the bounds NEAR, given the bounds FAR on the other side of VARIABLE.
std::vector<Planes> splinters(Variable variable, const std::vector<Affine> &near,
                              const std::vector<Affine> &far) {
  Integer steepest = 1;
  for (const Affine &row : far)
    steepest = std::max(steepest, abs(row.coefficient(variable)));
  std::vector<Planes> planes;
  for (const Affine &row : near) {
    const Integer a = abs(row.coefficient(variable));
    planes.push_back({row, floor_div(a * steepest - a - steepest, steepest) + 1});
  }
  return planes;
}

Integer total_count(const std::vector<Planes> &planes) {
  Integer total;
  for (const Planes &family : planes)
    total += family.count;
  return total;
}

// The fewest planes found that hold every solution outside the dark shadow of VARIABLE.
std::vector<Planes> covering_planes(const Polyhedron &polyhedron, Variable variable,
                                    const VariableBounds &bounds) {
  std::vector<Planes> best = splinters(variable, bounds.lower, bounds.upper);
  const auto consider = [&](std::vector<Planes> planes) {
    if (total_count(planes) < total_count(best))
      best = std::move(planes);
  };
  consider(splinters(variable, bounds.upper, bounds.lower));
  const std::vector<Affine> &rows = polyhedron.rows();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const Term &term : rows[i].terms())
      if (const auto &[low, high] = polyhedron.intervals()[term.variable]; low && high)
        consider({{Affine::variable(term.variable) - *low, *high - *low + 1}});
    // Simplifying leaves rows that face each other side by side.
    if (i > 0)
      if (const Affine room = rows[i - 1] + rows[i]; room.is_constant())
        consider({{rows[i], room.constant() + 1}});
  }
  return best;
}

Feasibility search_planes(const Polyhedron &polyhedron, const std::vector<Planes> &planes,
                          Budget &budget) {
  for (const Planes &family : planes)
    for (Integer offset; offset < family.count; offset += 1) {
      if (!budget.spend(polyhedron.rows().size()))
        return Feasibility::Unknown;
      Polyhedron slice = polyhedron;
      slice.require_zero(family.form - offset);
      if (const Feasibility answer = search(std::move(slice), budget); answer != Feasibility::Empty)
        return answer;
    }
  return Feasibility::Empty;
}

// Steps 3 and 4.
Feasibility search_inexact(const Polyhedron &polyhedron, Variable variable, Budget &budget) {
  Polyhedron rest = polyhedron;
  const VariableBounds bounds = rest.extract(variable);
  const auto search_shadow = [&](Shadow shadow) {
    Polyhedron projection = rest;
    if (!budget.spend(rest.rows().size()) ||
        !add_shadow(projection, variable, bounds, shadow, budget))
      return Feasibility::Unknown;
    return search(std::move(projection), budget);
  };
  if (const Feasibility dark = search_shadow(Shadow::Dark); dark != Feasibility::Empty)
    return dark;
  if (const Feasibility real = search_shadow(Shadow::Real); real != Feasibility::NonEmpty)
    return real;
  return search_planes(polyhedron, covering_planes(polyhedron, variable, bounds), budget);
}

Feasibility search(Polyhedron polyhedron, Budget &budget) {
  bool propagated = false;
  for (;;) {
    if (const std::optional<Feasibility> answer = polyhedron.simplify(budget))
      return *answer;
    const auto [variable, exact] = choose_variable(polyhedron);
    if (exact) {
      if (!add_shadow(polyhedron, variable, polyhedron.extract(variable), Shadow::Real, budget))
        return Feasibility::Unknown;
    } else if (propagated) {
      return search_inexact(polyhedron, variable, budget);
    } else {
      // A large coefficient, such as the 2^32 of a wrap-around, often pins its variable down.
      polyhedron.propagate_intervals();
      propagated = true;
    }
  }
}

} // namespace

Feasibility solve(const System &system, Budget &budget) {
  return search(Polyhedron(system), budget);
}

bool implies(const System &system, const Affine &nonnegative, Budget &budget) {
  if (nonnegative.is_constant() && nonnegative.constant() >= 0)
    return true;
  return search(Polyhedron(system, &nonnegative), budget) == Feasibility::Empty;
}

} // namespace cleave
