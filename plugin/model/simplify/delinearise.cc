#include "model/simplify/delinearise.h"

#include <algorithm>

namespace cleave {
namespace {

// The bytes between neighbours in one dimension: `factor` times a product of inputs.
struct Stride {
  Monomial inputs;
  Integer factor;
};

// A constant stride is taken for a row only if it spans this many elements or more.
constexpr long shortest_row = 8;

using Subscripts = std::vector<Polynomial>;

bool divides(const Monomial &divisor, const Monomial &monomial) {
  return std::includes(monomial.begin(), monomial.end(), divisor.begin(), divisor.end());
}

Monomial quotient(const Monomial &monomial, const Monomial &divisor) {
  Monomial rest;
  std::set_difference(monomial.begin(), monomial.end(), divisor.begin(), divisor.end(),
                      std::back_inserter(rest));
  return rest;
}

Polynomial without_common_factor(const Polynomial &value) {
  if (value.terms().empty())
    return value;
  Monomial shared = value.terms().begin()->first;
  Integer factor = 0;
  for (const auto &[monomial, coefficient] : value.terms()) {
    shared = quotient(shared, quotient(shared, monomial));
    factor = gcd(factor, coefficient);
  }
  Polynomial rest;
  for (const auto &[monomial, coefficient] : value.terms())
    rest += Polynomial::term(quotient(monomial, shared), floor_div(coefficient, factor));
  return rest;
}

class Delineariser {
public:
  Delineariser(Nest &nest, Assumptions &assumptions, const std::vector<StatementId> &accesses)
      : nest_(nest), assumptions_(assumptions), accesses_(accesses) {
    for (const StatementId id : accesses)
      offsets_.push_back(nest.statements[id].access.offset);
    for (unsigned i = 0; i < nest.loops.size() && rename_a_pitch(); i++) {
    }
  }

  bool attempt(bool constant_rows, bool borrows) {
    const std::optional<std::vector<Stride>> strides = find_strides(constant_rows);
    if (!strides)
      return false;
    std::vector<Subscripts> all;
    for (const Polynomial &offset : offsets_) {
      all.push_back(split(offset, *strides));
      for (Polynomial &subscript : all.back())
        subscript = in_original_terms(subscript);
    }
    if (borrows && !borrow_rows(all, *strides))
      return false;
    for (unsigned dimension = 1; dimension < strides->size(); dimension++)
      if (!require_rows(all, *strides, dimension))
        return false;
    return set_subscripts(nest_, accesses_, all);
  }

private:
  // A pitch such as m + 1 is no product of inputs, so m is made to stand for all of it. A diagonal
  // steps by one more than the pitch, so the commonest step is taken for that.
  bool rename_a_pitch() {
    std::vector<Affine> sums;
    std::vector<Polynomial> products;
    for (const Polynomial &offset : offsets_)
      for (const Loop &loop : nest_.loops) {
        const Polynomial step = offset.coefficient(loop.counter);
        const std::optional<Affine> sum = without_common_factor(step).as_affine();
        if (step.terms().size() == 1)
          products.push_back(step);
        else if (sum && !sum->is_constant() && abs(sum->terms()[0].coefficient) == 1)
          sums.push_back(*sum * sum->terms()[0].coefficient);
      }
    const auto lead = [&](const Affine &sum) {
      return std::count(sums.begin(), sums.end(), sum) -
             std::count_if(products.begin(), products.end(), [&](const Polynomial &it) {
               return it.mentions(sum.terms()[0].variable);
             });
    };
    const auto best = std::max_element(
        sums.begin(), sums.end(), [&](const auto &a, const auto &b) { return lead(a) < lead(b); });
    if (best == sums.end() || lead(*best) <= 0)
      return false;
    const Variable input = best->terms()[0].variable;
    const Polynomial rest = best->substituted(input, 0);
    for (Polynomial &each : offsets_)
      each = each.substituted(input, Polynomial::variable(input) - rest);
    renamed_.emplace_back(input, rest);
    return true;
  }

  Polynomial in_original_terms(Polynomial value) const {
    for (auto it = renamed_.rbegin(); it != renamed_.rend(); ++it)
      value = value.substituted(it->first, Polynomial::variable(it->first) + it->second);
    return value;
  }

  // The stride of every term that holds a counter, largest first.
  std::vector<Stride> counter_strides() const {
    std::vector<Stride> found;
    for (const Polynomial &offset : offsets_)
      for (const auto &[monomial, coefficient] : offset.terms()) {
        Stride stride{{}, abs(coefficient)};
        for (const Variable variable : monomial)
          if (nest_.symbols[variable].kind != Symbol::Kind::Counter)
            stride.inputs.push_back(variable);
        if (stride.inputs.size() != monomial.size())
          found.push_back(stride);
      }
    std::stable_sort(found.begin(), found.end(), [](const Stride &a, const Stride &b) {
      return a.inputs.size() != b.inputs.size() ? a.inputs.size() > b.inputs.size()
                                                : a.factor > b.factor;
    });
    return found;
  }

  // Strides that each divide the one before, ending with one byte.
  std::optional<std::vector<Stride>> find_strides(bool constant_rows) const {
    std::vector<Stride> strides;
    for (const Stride &next : counter_strides()) {
      if (!strides.empty() && strides.back().inputs == next.inputs) {
        Stride &last = strides.back();
        if (!constant_rows || floor_mod(last.factor, next.factor) != 0 ||
            last.factor < next.factor * shortest_row) {
          last.factor = gcd(last.factor, next.factor);
          continue;
        }
      } else if (!strides.empty() && !divides(next.inputs, strides.back().inputs)) {
        return std::nullopt;
      }
      strides.push_back(next);
    }
    if (!strides.empty() && strides.back().inputs.empty())
      strides.pop_back();
    strides.push_back({{}, 1});
    for (unsigned i = strides.size() - 1; i > 0; i--)
      if (floor_mod(strides[i - 1].factor, strides[i].factor) != 0)
        return std::nullopt;
    return strides;
  }

  static Subscripts split(const Polynomial &offset, const std::vector<Stride> &strides) {
    Subscripts subscripts;
    Polynomial rest = offset;
    for (const Stride &stride : strides) {
      Polynomial subscript;
      for (const auto &[monomial, coefficient] : rest.terms())
        if (divides(stride.inputs, monomial) && floor_mod(coefficient, stride.factor) == 0)
          subscript += Polynomial::term(quotient(monomial, stride.inputs),
                                        floor_div(coefficient, stride.factor));
      rest -= subscript * Polynomial::term(stride.inputs, stride.factor);
      if (stride.inputs.empty()) {
        const Integer rows = whole_rows(rest, stride.factor);
        subscript += Polynomial(rows);
        rest -= Polynomial(rows * stride.factor);
      }
      subscripts.push_back(subscript);
    }
    return subscripts;
  }

  // How many rows of ROW bytes the constant of REST stands for. A small negative remainder beside
  // a rising term is the [n - 1] of one row rather than the end of the row before.
  static Integer whole_rows(const Polynomial &rest, const Integer &row) {
    const bool rises = std::any_of(rest.terms().begin(), rest.terms().end(), [](const auto &term) {
      return !term.first.empty() && term.second > 0;
    });
    return floor_div(rest.constant() + (rises ? floor_div(row, 4) : Integer(0)), row);
  }

  // How many steps of subscript DIMENSION make one of the subscript before it.
  Polynomial row_length(const std::vector<Stride> &strides, unsigned dimension) const {
    const Stride &outer = strides[dimension - 1];
    const Stride &inner = strides[dimension];
    return in_original_terms(Polynomial::term(quotient(outer.inputs, inner.inputs),
                                              floor_div(outer.factor, inner.factor)));
  }

  // a[i][n - 1 - j] has been split as [i + 1][-1 - j]. Gives a row back to each subscript that is
  // negative throughout, and returns whether there was one.
  bool borrow_rows(std::vector<Subscripts> &all, const std::vector<Stride> &strides) {
    bool any = false;
    for (unsigned i = 0; i < all.size(); i++)
      for (unsigned dimension = strides.size() - 1; dimension > 0; dimension--)
        if (assumptions_.proves(-all[i][dimension] - Polynomial(1),
                                Where{nest_.statements[accesses_[i]].loop, 0, {}})) {
          all[i][dimension] += row_length(strides, dimension);
          all[i][dimension - 1] -= Polynomial(1);
          any = true;
        }
    return any;
  }

  // Assumes that subscript DIMENSION spans less than one step of the subscript before it.
  bool require_rows(const std::vector<Subscripts> &all, const std::vector<Stride> &strides,
                    unsigned dimension) {
    std::vector<Polynomial> starts;
    std::vector<Polynomial> ends;
    for (unsigned i = 0; i < all.size(); i++) {
      const Statement &statement = nest_.statements[accesses_[i]];
      const Where where{statement.loop, 0, {}};
      const std::optional<Polynomial> first = assumptions_.least(all[i][dimension], where);
      const std::optional<Polynomial> last = assumptions_.greatest(all[i][dimension], where);
      if (!first || !last)
        return false;
      const Integer width = dimension + 1 == strides.size() ? statement.access.size : Integer(1);
      add_bound(starts, *first, -1);
      add_bound(ends, *last + Polynomial(width), 1);
    }
    const Polynomial row = row_length(strides, dimension);
    for (const Polynomial &start : starts)
      for (const Polynomial &end : ends)
        if (!assumptions_.require(row - (end - start), {}))
          return false;
    return true;
  }

  Nest &nest_;
  Assumptions &assumptions_;
  const std::vector<StatementId> &accesses_;
  std::vector<Polynomial> offsets_;
  std::vector<std::pair<Variable, Polynomial>> renamed_; // Each input now includes this addend.
};

} // namespace

bool set_subscripts(Nest &nest, const std::vector<StatementId> &accesses,
                    const std::vector<Subscripts> &all) {
  const Integer origin = all[0].back().constant();
  Integer unit = 0;
  std::vector<std::vector<Affine>> affine(all.size());
  for (unsigned i = 0; i < all.size(); i++) {
    for (const Polynomial &subscript : all[i]) {
      const std::optional<Affine> linear = nest.linearise(subscript);
      if (!linear)
        return false;
      affine[i].push_back(*linear);
    }
    unit = gcd(unit, nest.statements[accesses[i]].access.size);
    unit = gcd(unit, affine[i].back().constant() - origin);
    for (const auto &term : affine[i].back().terms())
      unit = gcd(unit, term.coefficient);
  }
  for (unsigned i = 0; i < all.size(); i++) {
    Affine scaled = floor_div(affine[i].back().constant(), unit);
    for (const auto &term : affine[i].back().terms())
      scaled += Affine::variable(term.variable, floor_div(term.coefficient, unit));
    affine[i].back() = scaled;
    Access &access = nest.statements[accesses[i]].access;
    access.subscripts = affine[i];
    access.extent = floor_div(access.size, unit);
  }
  return true;
}

void delinearise(Nest &nest, Assumptions &assumptions, const std::vector<StatementId> &accesses,
                 bool borrows) {
  Delineariser delineariser(nest, assumptions, accesses);
  for (const bool constant_rows : {true, false})
    if (assumptions.tentatively([&] { return delineariser.attempt(constant_rows, borrows); }))
      return;
}

void add_bound(std::vector<Polynomial> &bounds, const Polynomial &value, int sign) {
  for (Polynomial &known : bounds) {
    const Polynomial difference = value - known;
    if (!difference.is_constant())
      continue;
    if (difference.constant().sign() == sign)
      known = value;
    return;
  }
  bounds.push_back(value);
}

} // namespace cleave
