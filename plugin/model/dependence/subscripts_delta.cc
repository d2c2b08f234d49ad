#include "model/dependence/subscripts_delta.h"

#include <algorithm>
#include <utility>

namespace cleave {

bool Band::normalize() {
  if (form.is_constant())
    return form.constant() >= 0 && form.constant() <= width;
  const Integer divisor = form.content();
  if (divisor != 1) {
    width = floor_div(width - form.constant(), divisor) + floor_div(form.constant(), divisor);
    form = form.floor_divided(divisor);
  }
  return width >= 0;
}

Band meeting_band(const SubscriptProblem::Pair &pair) {
  return {pair.source - pair.sink + (pair.source_extent - 1),
          pair.source_extent + pair.sink_extent - 2};
}

LoopConstraint::Kind LoopConstraint::kind() const {
  if (equations_.size() != 1)
    return equations_.empty() ? Kind::Any : Kind::Point;
  return classify(equations_[0].form) == DependenceTest::StrongSiv ? Kind::Distance : Kind::Line;
}

DependenceTest LoopConstraint::classify(const Affine &equation) const {
  const Integer source = equation.coefficient(source_);
  const Integer sink = equation.coefficient(sink_);
  if (source == 0 || sink == 0)
    return DependenceTest::WeakZeroSiv;
  if (source == -sink)
    return DependenceTest::StrongSiv;
  return source == sink ? DependenceTest::WeakCrossingSiv : DependenceTest::GeneralSiv;
}

bool LoopConstraint::eliminate(const Equation &equation, Band &band) {
  const Integer coefficient = band.form.coefficient(equation.pivot);
  if (coefficient == 0)
    return false;
  const Integer pivot = equation.form.coefficient(equation.pivot);
  band.form =
      Affine::combination(abs(pivot), band.form, -pivot.sign() * coefficient, equation.form);
  band.width *= abs(pivot);
  return true;
}

bool LoopConstraint::reduce(Band &band) const {
  bool changed = false;
  for (const Equation &equation : equations_)
    changed |= eliminate(equation, band);
  return changed;
}

bool LoopConstraint::intersect(const Affine &equation) {
  equations_.push_back({equation, equation.mentions(sink_) ? sink_ : source_});
  if (kind() != Kind::Point)
    return true;
  // The lines cross, but perhaps between integers.
  Band first{equations_[0].form, 0};
  eliminate(equations_[1], first);
  const bool integral = first.normalize();
  equations_[0].form = std::move(first.form);
  return integral;
}

// FORM, which is over this loop's counters, as a form over symbols alone.
std::optional<Affine> LoopConstraint::fixed_value(const Affine &form) const {
  Band scaled{form, 1}; // The width tracks the scale.
  reduce(scaled);
  Affine value = scaled.form.floor_divided(scaled.width);
  if (is_in(scaled.form) || value * scaled.width != scaled.form)
    return std::nullopt;
  return value;
}

std::optional<Affine> LoopConstraint::distance() const {
  const bool fixed = kind() == Kind::Distance || kind() == Kind::Point;
  return fixed ? fixed_value(difference()) : std::nullopt;
}

std::optional<SplitPoint> LoopConstraint::split_point(unsigned level) const {
  if (kind() != Kind::Line && kind() != Kind::Point)
    return std::nullopt;
  for (const Variable counter : {source_, sink_})
    if (std::optional<Affine> at = fixed_value(Affine::variable(counter)))
      return SplitPoint{SplitPoint::Kind::Peel, level, std::move(*at)};
  if (std::optional<Affine> sum = fixed_value(Affine::variable(source_) + Affine::variable(sink_)))
    return SplitPoint{SplitPoint::Kind::Crossing, level, std::move(*sum)};
  return std::nullopt;
}

unsigned count_loops(const SubscriptProblem &problem, const Affine &form) {
  unsigned count = 0;
  for (const Variable counter : problem.source_counters)
    count += unsigned(form.mentions(counter));
  for (unsigned level = 0; level < problem.sink_counters.size(); ++level) {
    const bool counted = level < problem.common && form.mentions(problem.source_counters[level]);
    count += unsigned(!counted && form.mentions(problem.sink_counters[level]));
  }
  return count;
}

namespace {

// Moves BAND into RESULT. Returns whether that told more about some loop.
bool absorb(const SubscriptProblem &problem, Band band, DeltaResult &result) {
  const auto refute = [&](DependenceTest test) {
    result.independent = true;
    result.test = test;
    return false;
  };
  if (!band.normalize())
    return refute(band.form.is_constant() ? DependenceTest::Ziv : DependenceTest::Gcd);

  bool coupled = false;
  for (const LoopConstraint &loop : result.loops)
    coupled |= loop.reduce(band);
  if (coupled) {
    result.test = DependenceTest::Delta;
    if (!band.normalize())
      return refute(DependenceTest::Delta);
  }
  if (band.form.is_constant())
    return false;

  if (band.width == 0 && count_loops(problem, band.form) == 1)
    for (LoopConstraint &loop : result.loops)
      if (loop.is_in(band.form)) {
        result.test = std::max(result.test, loop.classify(band.form));
        return loop.intersect(band.form) || refute(DependenceTest::Delta);
      }
  result.unresolved.push_back(std::move(band));
  return false;
}

} // namespace

DeltaResult delta_test(const SubscriptProblem &problem, std::vector<Band> bands) {
  DeltaResult result;
  for (unsigned level = 0; level < problem.common; ++level)
    result.loops.emplace_back(problem.source_counters[level], problem.sink_counters[level]);
  result.unresolved = std::move(bands);
  for (bool learned = true; learned;) {
    learned = false;
    for (Band &band : std::exchange(result.unresolved, {})) {
      learned |= absorb(problem, std::move(band), result);
      if (result.independent)
        return result;
    }
  }
  return result;
}

} // namespace cleave
