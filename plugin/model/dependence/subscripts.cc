// Dependence testing, cheapest step first:
//
// 1. Turn the subscripts into a constraint on each loop (subscripts_delta.h).
// 2. Hold each subscript against the loop bounds (subscripts_bounds.h).
// 3. Rule out directions, one loop at a time, from the constraints and the bounds.
// 4. Ask the solver which of the remaining vectors occur (subscripts_search.h).
// 5. Attach distances and a split point.

#include "model/dependence/subscripts.h"

#include <algorithm>
#include <utility>

#include "model/dependence/subscripts_bounds.h"
#include "model/dependence/subscripts_delta.h"
#include "model/dependence/subscripts_search.h"

namespace cleave {
namespace {

SubscriptResult independent(DependenceTest test) { return {{}, std::nullopt, test}; }

// Whether BAND cannot hold in the integers, or within the bounds.
bool is_refuted(Band band, const LoopBounds &bounds) {
  return !band.normalize() || bounds.proves_negative(band.form) ||
         bounds.proves_negative(band.width - band.form);
}

// Step 2: the test that shows that one of BANDS, or what DELTA left of them, is out of reach.
std::optional<DependenceTest> refute_by_bounds(const SubscriptProblem &problem,
                                               const std::vector<Band> &bands,
                                               const DeltaResult &delta, const LoopBounds &bounds) {
  for (const Band &band : bands) {
    if (!is_refuted(band, bounds))
      continue;
    const unsigned loops = count_loops(problem, band.form);
    if (loops == 0)
      return DependenceTest::Ziv;
    return loops == 1 ? DependenceTest::Bounds : DependenceTest::Miv;
  }
  if (delta.test == DependenceTest::Delta)
    for (const Band &band : delta.unresolved)
      if (is_refuted(band, bounds))
        return DependenceTest::Delta;
  return std::nullopt;
}

// Banerjee's inequality under a direction: whether FORM < 0 wherever GAP >= 0. Adding a multiple
// of GAP that cancels one of its two counters can only raise FORM.
bool is_negative_under(const Affine &form, const Affine &gap, const LoopBounds &bounds) {
  return std::any_of(gap.terms().begin(), gap.terms().end(), [&](const Term &term) {
    const Integer multiple = -term.coefficient * form.coefficient(term.variable);
    return multiple > 0 && bounds.proves_negative(form + gap * multiple);
  });
}

bool rules_out_equal(const LoopConstraint &loop, const std::vector<Band> &conditions,
                     const LoopBounds &bounds) {
  const Affine difference = loop.difference();
  if (Band same{difference, 0}; loop.reduce(same) && is_refuted(same, bounds))
    return true;
  const Term &counter = difference.terms()[0];
  return std::any_of(conditions.begin(), conditions.end(), [&](const Band &band) {
    const Integer multiple = counter.coefficient * band.form.coefficient(counter.variable);
    return loop.is_in(band.form) &&
           is_refuted({band.form - difference * multiple, band.width}, bounds);
  });
}

// SIGN is that of the sink's counter minus the source's.
bool rules_out_unequal(const LoopConstraint &loop, int sign, const std::vector<Band> &conditions,
                       const LoopBounds &bounds) {
  const Affine gap = loop.difference() * sign - 1;
  if (Band reduced{gap, 0}; loop.reduce(reduced) && bounds.proves_negative(reduced.form))
    return true;
  return std::any_of(conditions.begin(), conditions.end(), [&](const Band &band) {
    return is_negative_under(band.form, gap, bounds) ||
           is_negative_under(band.width - band.form, gap, bounds);
  });
}

// Step 3.
std::vector<Direction> possible_directions(const LoopConstraint &loop,
                                           const std::vector<Band> &conditions,
                                           const LoopBounds &bounds) {
  std::vector<Direction> directions;
  if (!rules_out_unequal(loop, 1, conditions, bounds))
    directions.push_back(Direction::Less);
  if (!rules_out_equal(loop, conditions, bounds))
    directions.push_back(Direction::Equal);
  if (!rules_out_unequal(loop, -1, conditions, bounds))
    directions.push_back(Direction::Greater);
  return directions;
}

// Finds the distances of VECTOR that only an unresolved subscript fixes. In a[i + j] against
// a[i + j + k], the distance of j is -k once i is Equal; in a[100*i + j], the bounds of j fix both.
void add_coupled_distances(DependenceVector &vector, const SubscriptProblem &problem,
                           std::vector<Band> bands, const DeltaResult &delta,
                           DirectionSearch &search) {
  for (unsigned level = 0; level < problem.common; ++level)
    if (vector.directions[level] == Direction::Equal)
      bands.push_back({delta.loops[level].difference(), 0});
  const DeltaResult narrower = delta_test(problem, std::move(bands));
  for (unsigned level = 0; level < problem.common; ++level) {
    std::optional<Affine> &distance = vector.distances[level];
    if (!distance && !narrower.independent)
      distance = narrower.loops[level].distance();
    const auto involved = [&](const Band &band) { return delta.loops[level].is_in(band.form); };
    if (!distance && std::any_of(delta.unresolved.begin(), delta.unresolved.end(), involved))
      distance = search.constant_distance(vector.directions, level);
  }
}

DependenceVector with_distances(std::vector<Direction> directions, const DeltaResult &delta) {
  DependenceVector vector{std::move(directions), {}};
  for (unsigned level = 0; level < delta.loops.size(); ++level)
    vector.distances.push_back(
        vector.directions[level] == Direction::Equal ? Affine() : delta.loops[level].distance());
  return vector;
}

// In the outermost loop that has one, and in which the counters can differ.
std::optional<SplitPoint> find_split(const std::vector<DependenceVector> &vectors,
                                     const DeltaResult &delta) {
  for (unsigned level = 0; level < delta.loops.size(); ++level) {
    const auto differs = [&](const DependenceVector &vector) {
      return vector.directions[level] != Direction::Equal;
    };
    if (std::any_of(vectors.begin(), vectors.end(), differs))
      if (std::optional<SplitPoint> split = delta.loops[level].split_point(level))
        return split;
  }
  return std::nullopt;
}

// The most general of the tests in steps 1 to 3 that the subscripts called for.
DependenceTest fast_test(const SubscriptProblem &problem, const DeltaResult &delta) {
  DependenceTest test = delta.test;
  for (const Band &band : delta.unresolved)
    if (const unsigned loops = count_loops(problem, band.form))
      test = std::max(test, loops == 1 ? DependenceTest::GeneralSiv : DependenceTest::Miv);
  return test;
}

} // namespace

SubscriptResult test_subscripts(const SubscriptProblem &problem, Budget &budget) {
  std::vector<Band> bands(problem.subscripts.size());
  std::transform(problem.subscripts.begin(), problem.subscripts.end(), bands.begin(), meeting_band);
  const DeltaResult delta = delta_test(problem, bands);
  if (delta.independent)
    return independent(delta.test);

  const LoopBounds bounds(problem);
  if (const std::optional<DependenceTest> test = refute_by_bounds(problem, bands, delta, bounds))
    return independent(*test);

  SubscriptResult result;
  result.decided_by = fast_test(problem, delta);
  // Reducing a subscript forgets the bounds of the counters it eliminates, so try both forms.
  std::vector<Band> conditions = bands;
  if (delta.test == DependenceTest::Delta)
    conditions.insert(conditions.end(), delta.unresolved.begin(), delta.unresolved.end());
  DirectionChoices choices;
  for (const LoopConstraint &loop : delta.loops) {
    choices.push_back(possible_directions(loop, conditions, bounds));
    if (choices.back().empty())
      return independent(result.decided_by);
  }

  DirectionSearch search(problem, budget);
  for (std::vector<Direction> &directions : search.run(choices))
    result.vectors.push_back(with_distances(std::move(directions), delta));
  if (search.kept_any_unproved())
    result.decided_by = DependenceTest::Undecided;
  else if (search.refuted_any())
    result.decided_by = DependenceTest::Solver;

  if (!delta.unresolved.empty())
    for (DependenceVector &vector : result.vectors)
      add_coupled_distances(vector, problem, bands, delta, search);
  result.split = find_split(result.vectors, delta);
  return result;
}

const char *test_name(DependenceTest test) {
  switch (test) {
  case DependenceTest::Ziv:
    return "ZIV";
  case DependenceTest::Gcd:
    return "GCD";
  case DependenceTest::StrongSiv:
    return "strong SIV";
  case DependenceTest::WeakZeroSiv:
    return "weak-zero SIV";
  case DependenceTest::WeakCrossingSiv:
    return "weak-crossing SIV";
  case DependenceTest::GeneralSiv:
    return "general SIV";
  case DependenceTest::Bounds:
    return "loop bounds";
  case DependenceTest::Miv:
    return "MIV";
  case DependenceTest::Delta:
    return "Delta";
  case DependenceTest::Solver:
    return "solver";
  case DependenceTest::Undecided:
    break;
  }
  return "solver, out of steps";
}

} // namespace cleave
