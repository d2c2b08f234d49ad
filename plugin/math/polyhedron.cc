#include "math/polyhedron.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace cleave {
namespace {

std::vector<Variable> sorted_variables(const System &system, const Affine *extra) {
  std::vector<Variable> variables;
  const auto collect = [&](const Affine &form) {
    for (const Term &term : form.terms())
      variables.push_back(term.variable);
  };
  std::for_each(system.inequalities().begin(), system.inequalities().end(), collect);
  std::for_each(system.equalities().begin(), system.equalities().end(), collect);
  if (extra)
    collect(*extra);
  std::sort(variables.begin(), variables.end());
  variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
  return variables;
}

// Moves the forms that mention VARIABLE out of FORMS.
std::vector<Affine> take_mentions(std::vector<Affine> &forms, Variable variable) {
  const auto first = std::partition(forms.begin(), forms.end(),
                                    [&](const Affine &form) { return !form.mentions(variable); });
  std::vector<Affine> taken(std::make_move_iterator(first), std::make_move_iterator(forms.end()));
  forms.erase(first, forms.end());
  return taken;
}

// Orders rows by their terms, taking a row and its negation for the same.
int compare_up_to_sign(const Affine &a, const Affine &b) {
  if (a.terms().size() != b.terms().size())
    return a.terms().size() < b.terms().size() ? -1 : 1;
  for (std::size_t i = 0; i < a.terms().size(); ++i)
    if (a.terms()[i].variable != b.terms()[i].variable)
      return a.terms()[i].variable < b.terms()[i].variable ? -1 : 1;
  const int a_sign = a.terms()[0].coefficient.sign();
  const int b_sign = b.terms()[0].coefficient.sign();
  for (std::size_t i = 0; i < a.terms().size(); ++i) {
    const Integer &x = a.terms()[i].coefficient;
    const Integer &y = b.terms()[i].coefficient;
    if (const int order = (a_sign == b_sign ? x - y : x + y).sign())
      return order * a_sign;
  }
  return 0;
}

bool rises(const Affine &row) { return row.terms()[0].coefficient > 0; }

} // namespace

Polyhedron::Polyhedron(const System &system, const Affine *negative) {
  const std::vector<Variable> variables = sorted_variables(system, negative);
  const std::function<Variable(Variable)> dense = [&](Variable variable) {
    return static_cast<Variable>(std::lower_bound(variables.begin(), variables.end(), variable) -
                                 variables.begin());
  };
  intervals_.resize(variables.size());
  rows_.reserve(system.inequalities().size());
  for (const Affine &form : system.inequalities()) {
    if (form.terms().size() == 1)
      bound(dense(form.terms()[0].variable), form.terms()[0].coefficient, form.constant());
    else
      require_nonnegative(form.renamed(dense));
  }
  for (const Affine &form : system.equalities())
    require_zero(form.renamed(dense));
  if (negative)
    require_nonnegative(-1 - negative->renamed(dense));
}

void Polyhedron::require_nonnegative(Affine form) {
  if (form.is_constant()) {
    contradictory_ |= form.constant() < 0;
  } else if (form.terms().size() == 1) {
    bound(form.terms()[0].variable, form.terms()[0].coefficient, form.constant());
  } else {
    // Rounding the constant down cuts off no integer point: 2x + 2y - 1 >= 0 is x + y - 1 >= 0.
    const Integer divisor = form.content();
    rows_.push_back(divisor == 1 ? std::move(form) : form.floor_divided(divisor));
  }
}

// Requires COEFFICIENT * VARIABLE + CONSTANT >= 0.
void Polyhedron::bound(Variable variable, const Integer &coefficient, const Integer &constant) {
  auto &[low, high] = intervals_[variable];
  if (coefficient > 0) {
    Integer least = -floor_div(constant, coefficient);
    if (!low || *low < least)
      low = std::move(least);
  } else {
    Integer most = floor_div(constant, -coefficient);
    if (!high || most < *high)
      high = std::move(most);
  }
  contradictory_ |= low && high && *high < *low;
}

// The greatest (DIRECTION 1) or least (-1) value of FORM, less its term SKIPPED, in the intervals.
std::optional<Integer> Polyhedron::extreme(const Affine &form, int direction,
                                           const Term *skipped) const {
  Integer sum = form.constant();
  for (const Term &term : form.terms()) {
    if (&term == skipped)
      continue;
    const Interval &interval = intervals_[term.variable];
    const auto &end = term.coefficient.sign() == direction ? interval.high : interval.low;
    if (!end)
      return std::nullopt;
    sum += term.coefficient * *end;
  }
  return sum;
}

void Polyhedron::propagate_intervals() {
  for (const Affine &row : rows_)
    for (const Term &term : row.terms())
      if (const std::optional<Integer> rest = extreme(row, 1, &term))
        bound(term.variable, term.coefficient, *rest);
}

VariableBounds Polyhedron::extract(Variable variable) {
  VariableBounds bounds;
  for (Affine &row : take_mentions(rows_, variable))
    (row.coefficient(variable) > 0 ? bounds.lower : bounds.upper).push_back(std::move(row));
  const auto [low, high] = std::exchange(intervals_[variable], {});
  if (low)
    bounds.lower.push_back(Affine::variable(variable) - *low);
  if (high)
    bounds.upper.push_back(*high - Affine::variable(variable));
  return bounds;
}

// VALUE may mention VARIABLE, which then names a new variable.
void Polyhedron::substitute(Variable variable, const Affine &value) {
  const auto [low, high] = std::exchange(intervals_[variable], {});
  const Affine change = value - Affine::variable(variable);
  for (Affine &equality : equalities_)
    if (equality.mentions(variable))
      equality = Affine::combination(1, equality, equality.coefficient(variable), change);
  for (const Affine &row : take_mentions(rows_, variable))
    require_nonnegative(Affine::combination(1, row, row.coefficient(variable), change));
  if (low)
    require_nonnegative(value - *low);
  if (high)
    require_nonnegative(*high - value);
}

// Solves the last equality for a variable with coefficient 1 or -1. If it has none, takes a step of
// Euclid's algorithm: x := x - 2y turns 3x + 7y into 3x + y, and maps integers onto integers.
void Polyhedron::reduce_last_equality() {
  Affine equality = std::move(equalities_.back());
  equalities_.pop_back();
  if (equality.is_constant()) {
    contradictory_ |= equality.constant() != 0;
    return;
  }
  if (const Integer divisor = equality.content(); divisor != 1) {
    contradictory_ |= floor_mod(equality.constant(), divisor) != 0;
    equality = equality.floor_divided(divisor);
  }
  const Term pivot = *std::min_element(
      equality.terms().begin(), equality.terms().end(),
      [](const Term &a, const Term &b) { return abs(a.coefficient) < abs(b.coefficient); });
  const Affine quotient = equality.floor_divided(pivot.coefficient);
  if (abs(pivot.coefficient) == 1) {
    substitute(pivot.variable, Affine::variable(pivot.variable) - quotient);
    return;
  }
  equalities_.push_back(std::move(equality));
  substitute(pivot.variable, Affine::variable(pivot.variable, 2) - quotient);
}

void Polyhedron::drop_decided_rows() {
  const auto always_holds = [&](const Affine &row) {
    const std::optional<Integer> most = extreme(row, 1);
    contradictory_ |= most && *most < 0;
    const std::optional<Integer> least = extreme(row, -1);
    return least && *least >= 0;
  };
  rows_.erase(std::remove_if(rows_.begin(), rows_.end(), always_holds), rows_.end());
}

// Keeps the tightest row that faces each way. Two that face each other may leave no room, or one
// plane, which is an equality.
void Polyhedron::merge_parallel_rows() {
  std::sort(rows_.begin(), rows_.end(), [](const Affine &a, const Affine &b) {
    if (const int order = compare_up_to_sign(a, b))
      return order < 0;
    return rises(a) != rises(b) ? rises(a) : a.constant() < b.constant();
  });
  const auto same_terms = [](const Affine &a, const Affine &b) { return a.terms() == b.terms(); };
  rows_.erase(std::unique(rows_.begin(), rows_.end(), same_terms), rows_.end());
  for (std::size_t i = 1; i < rows_.size(); ++i) {
    if (compare_up_to_sign(rows_[i - 1], rows_[i]) != 0)
      continue;
    const Integer room = rows_[i - 1].constant() + rows_[i].constant();
    contradictory_ |= room < 0;
    if (room == 0)
      require_zero(rows_[i]);
  }
}

void Polyhedron::find_fixed_variable() {
  for (const Affine &row : rows_)
    for (const Term &term : row.terms())
      if (const auto &[low, high] = intervals_[term.variable]; low && low == high) {
        require_zero(Affine::variable(term.variable) - *low);
        return;
      }
}

std::optional<Feasibility> Polyhedron::simplify(Budget &budget) {
  while (!contradictory_) {
    if (!budget.spend())
      return Feasibility::Unknown;
    if (!equalities_.empty()) {
      reduce_last_equality();
      continue;
    }
    find_fixed_variable();
    if (!equalities_.empty())
      continue;
    drop_decided_rows();
    merge_parallel_rows();
    if (!contradictory_ && equalities_.empty())
      return rows_.empty() ? std::optional(Feasibility::NonEmpty) : std::nullopt;
  }
  return Feasibility::Empty;
}

} // namespace cleave
