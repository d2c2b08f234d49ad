// The constraints gathered for one question, with the arithmetic that adds to them.
//
// Every operation here is total: whatever values its operands take, the variables it introduces
// have values that satisfy the constraints it adds. So a definition never restricts its operands,
// and a formula over the results can be negated exactly.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <vector>

#include "analysis/facts/formula.h"
#include "math/system.h"

namespace cleave::facts {

// From LOW to HIGH, both included.
struct Range {
  Integer low;
  Integer high;
};

// An integer, and bounds on it that follow from the constraints.
struct Value {
  Affine form;
  Range range;

  static Value constant(const Integer &value) { return {value, {value, value}}; }
};

Value operator+(const Value &a, const Value &b);
Value operator-(const Value &a, const Value &b);
Value operator+(const Value &a, const Integer &b);
Value operator*(const Value &a, const Integer &factor);

// A >= B and A == B, folded to a constant where the ranges decide.
Formula at_least(const Value &a, const Value &b);
Formula at_least(const Value &a, const Integer &b);
Formula at_most(const Value &a, const Integer &b);
Formula equal(const Value &a, const Value &b);
Formula within(const Value &value, const Range &range);

struct Division {
  Value quotient;
  Value remainder;
};

class Problem {
public:
  // A state to return to. Everything here only grows, so sizes are enough.
  struct Mark {
    std::size_t variables, rows, clauses, divisions, products;
  };
  Mark mark() const;
  void roll_back(const Mark &mark);

  Value add_variable(const Range &range);
  void require(Formula formula);

  // The division of VALUE by a positive DIVISOR whose remainder is from LEAST to LEAST + DIVISOR
  // - 1. With a power of two and the minimum of a type, the remainder is VALUE wrapped to the type.
  Division divide(const Value &value, const Integer &divisor, const Integer &least = 0);
  // As in C: the quotient is rounded towards zero. A zero DIVISOR leaves the results unknown.
  Division divide_truncating(const Value &value, const Value &divisor);
  Value multiply(const Value &a, const Value &b);
  // The bitwise "and" of two's complement numbers of unlimited width.
  Value bitwise_and(const Value &a, const Value &b);
  Value minimum(const Value &a, const Value &b);
  Value select(const Formula &condition, const Value &if_true, const Value &if_false);

  // Indexed by variable.
  const std::vector<Range> &ranges() const { return ranges_; }
  // The Nonnegative and Zero formulas that must hold.
  const std::vector<Formula> &rows() const { return rows_; }
  // The Any formulas that must hold. A reference to one stays valid as more are added.
  const std::deque<Formula> &clauses() const { return clauses_; }
  // The ranges and the rows, without the clauses.
  System linear_part() const;

private:
  struct KnownDivision {
    Affine dividend;
    Affine divisor;
    std::optional<Integer> least; // Absent for a truncating division.
    Division result;
  };
  // A variable that stands for A * B.
  struct Product {
    Value a, b, result;
  };

  const Division *find_division(const Affine &dividend, const Affine &divisor,
                                const std::optional<Integer> &least) const;
  Division divide_by_variable(const Value &value, const Value &divisor);
  Value mask(const Value &value, const Integer &bits);
  Value product_variable(const Value &a, const Value &b);
  void relate_products(const Product &first, const Product &second);
  void order_products(const Product &small, const Product &large);
  void bound_product(const Value &a, const Value &b, const Value &product, int largest_gap,
                     const Formula &excuse = Formula::constant(false));

  std::vector<Range> ranges_;
  std::vector<Formula> rows_;
  std::deque<Formula> clauses_;
  std::vector<KnownDivision> divisions_;
  std::vector<Product> products_;
};

// Drops the elements of ITEMS past the first SIZE.
template <class Container> void truncate(Container &items, std::size_t size) {
  while (items.size() > size)
    items.pop_back();
}

} // namespace cleave::facts
