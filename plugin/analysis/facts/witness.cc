// Narrows the range of each variable by the rows, fixes one variable, and repeats.

#include "analysis/facts/witness.h"

#include <algorithm>
#include <cstdint>

namespace cleave::facts {
namespace {

// A cycle such as x < y < x narrows the ranges by one for each round, and would go on for ever.
constexpr unsigned most_rounds = 10;
constexpr unsigned most_dead_ends = 4;
// Reading a row costs about this many times less than one of the solver's steps.
constexpr unsigned visits_per_step = 4;

// A set of variables that may hold too many.
using Signature = std::uint64_t;
Signature signature_of(Variable variable) { return Signature(1) << (variable % 64); }

class WitnessFinder {
public:
  explicit WitnessFinder(const Problem &problem)
      : rows_(problem.rows()), ranges_(problem.ranges()) {
    row_signatures_.reserve(rows_.size());
    for (const Formula &row : rows_) {
      Signature signature = 0;
      for (const Term &term : row.form().terms())
        signature |= signature_of(term.variable);
      row_signatures_.push_back(signature);
    }
  }

  bool run() { return propagate(~Signature(0)) && fix_variables(); }
  unsigned long steps() const { return 1 + visits_ / visits_per_step; }

  std::vector<Integer> point() const {
    std::vector<Integer> values;
    values.reserve(ranges_.size());
    for (const Range &range : ranges_)
      values.push_back(range.low);
    return values;
  }

private:
  // Narrows the ranges by SIGN * FORM >= 0. Returns false if that cannot hold.
  bool narrow(const Affine &form, int sign, Signature &changed) {
    ++visits_;
    Integer slack = form.constant();
    for (const Term &term : form.terms()) {
      const Range &range = ranges_[term.variable];
      const Integer &end = term.coefficient.sign() == sign ? range.high : range.low;
      if (term.coefficient == 1)
        slack += end;
      else if (term.coefficient == -1)
        slack -= end;
      else
        slack += term.coefficient * end;
    }
    if (slack.sign() == -sign)
      return false;
    slack = abs(slack);
    for (const Term &term : form.terms()) {
      Range &range = ranges_[term.variable];
      if (range.low == range.high)
        continue;
      const Integer size = abs(term.coefficient);
      const Integer room = size == 1 ? slack : floor_div(slack, size);
      if (range.high - range.low <= room)
        continue;
      if (term.coefficient.sign() == sign)
        range.low = range.high - room;
      else
        range.high = range.low + room;
      changed |= signature_of(term.variable);
    }
    return true;
  }

  // Follows up a change to the variables in STALE. Returns whether the ranges settled.
  bool propagate(Signature stale) {
    for (unsigned round = 0; stale != 0 && round < most_rounds; ++round) {
      Signature changed = 0;
      for (std::size_t i = 0; i < rows_.size(); ++i) {
        if ((row_signatures_[i] & (stale | changed)) == 0)
          continue;
        const Formula &row = rows_[i];
        if (!narrow(row.form(), 1, changed) ||
            (row.kind() == Formula::Kind::Zero && !narrow(row.form(), -1, changed)))
          return false;
      }
      stale = changed;
    }
    return stale == 0;
  }

  // The open variable with the fewest values, which is usually a count of wrap-arounds.
  std::optional<Variable> next_variable() const {
    std::optional<Variable> best;
    Integer best_width;
    for (Variable variable = 0; variable < ranges_.size(); ++variable) {
      const Integer width = ranges_[variable].high - ranges_[variable].low;
      if (width != 0 && (!best || width < best_width)) {
        best = variable;
        best_width = width;
      }
    }
    return best;
  }

  bool fix_variables() {
    const std::optional<Variable> variable = next_variable();
    if (!variable)
      return true;
    const std::vector<Range> saved = ranges_;
    const auto &[low, high] = saved[*variable];
    const Integer smallest = std::clamp(Integer(), low, high);
    const auto attempt = [&](const Integer &value) {
      if (dead_ends_ >= most_dead_ends)
        return false;
      ranges_[*variable] = {value, value};
      if (propagate(signature_of(*variable)) && fix_variables())
        return true;
      ++dead_ends_;
      ranges_ = saved;
      return false;
    };
    return attempt(smallest) || (high != smallest && attempt(high)) ||
           (low != smallest && attempt(low));
  }

  const std::vector<Formula> &rows_;
  std::vector<Signature> row_signatures_;
  std::vector<Range> ranges_;
  unsigned dead_ends_ = 0;
  unsigned long visits_ = 0;
};

} // namespace

std::optional<std::vector<Integer>> find_witness(const Problem &problem, Budget &budget) {
  WitnessFinder finder(problem);
  const bool found = finder.run();
  budget.spend(finder.steps());
  if (!found)
    return std::nullopt;
  return finder.point();
}

} // namespace cleave::facts
