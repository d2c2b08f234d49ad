#include "analysis/facts/problem.h"

#include <algorithm>

namespace cleave::facts {
namespace {

// How far apart two rows of a flattened array can be and still be told apart: y + 3 <= h gives
// y*w + 3*w <= h*w.
constexpr int largest_row_gap = 3;

Value with_range(Affine form, Range range) {
  if (form.is_constant())
    return Value::constant(form.constant());
  return {std::move(form), std::move(range)};
}

Range hull(const Range &a, const Range &b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Integer magnitude(const Range &range) { return std::max(abs(range.low), abs(range.high)); }

// The largest power of two that divides a nonzero VALUE.
Integer lowest_bit(const Integer &value) {
  return Integer::power_of_two(mpz_scan1(value.to_mpz().get_mpz_t(), 0));
}

// Divides VALUE by the largest number that divides all of its form, and returns that number.
Integer remove_content(Value &value) {
  Integer content = gcd(value.form.content(), value.form.constant());
  value = {value.form.floor_divided(content),
           {ceil_div(value.range.low, content), floor_div(value.range.high, content)}};
  return content;
}

// Whether two factors look like one value, as w and (size_t) w do.
bool may_be_equal(const Value &a, const Value &b) {
  return a.form.constant() == b.form.constant() && a.form.terms()[0] == b.form.terms()[0];
}

} // namespace

Value operator+(const Value &a, const Value &b) {
  return with_range(a.form + b.form, {a.range.low + b.range.low, a.range.high + b.range.high});
}

Value operator-(const Value &a, const Value &b) {
  return with_range(a.form - b.form, {a.range.low - b.range.high, a.range.high - b.range.low});
}

Value operator+(const Value &a, const Integer &b) { return a + Value::constant(b); }

Value operator*(const Value &a, const Integer &factor) {
  Range range{a.range.low * factor, a.range.high * factor};
  if (factor < 0)
    std::swap(range.low, range.high);
  return {a.form * factor, std::move(range)};
}

Formula at_least(const Value &a, const Value &b) {
  if (a.range.low >= b.range.high)
    return Formula::constant(true);
  if (a.range.high < b.range.low)
    return Formula::constant(false);
  return Formula::nonnegative(a.form - b.form);
}

Formula at_least(const Value &a, const Integer &b) { return at_least(a, Value::constant(b)); }

Formula at_most(const Value &a, const Integer &b) { return at_least(Value::constant(b), a); }

Formula equal(const Value &a, const Value &b) {
  // One inequality is better, because its negation needs no case split.
  if (a.range.low >= b.range.high)
    return at_least(b, a);
  if (b.range.low >= a.range.high)
    return at_least(a, b);
  return Formula::zero(a.form - b.form);
}

Formula within(const Value &value, const Range &range) {
  return at_least(value, range.low) & at_most(value, range.high);
}

Problem::Mark Problem::mark() const {
  return {ranges_.size(), rows_.size(), clauses_.size(), divisions_.size(), products_.size()};
}

void Problem::roll_back(const Mark &mark) {
  truncate(ranges_, mark.variables);
  truncate(rows_, mark.rows);
  truncate(clauses_, mark.clauses);
  truncate(divisions_, mark.divisions);
  truncate(products_, mark.products);
}

Value Problem::add_variable(const Range &range) {
  if (range.low == range.high)
    return Value::constant(range.low);
  ranges_.push_back(range);
  return {Affine::variable(ranges_.size() - 1), range};
}

void Problem::require(Formula formula) {
  if (formula.kind() == Formula::Kind::All) {
    for (const Formula &part : formula.parts())
      require(part);
  } else if (formula.kind() == Formula::Kind::Any) {
    clauses_.push_back(std::move(formula));
  } else {
    rows_.push_back(std::move(formula));
  }
}

System Problem::linear_part() const {
  System system;
  for (Variable variable = 0; variable < ranges_.size(); ++variable) {
    system.require_nonnegative(Affine::variable(variable) - ranges_[variable].low);
    system.require_nonnegative(ranges_[variable].high - Affine::variable(variable));
  }
  for (const Formula &row : rows_) {
    if (row.kind() == Formula::Kind::Zero)
      system.require_zero(row.form());
    else
      system.require_nonnegative(row.form());
  }
  return system;
}

const Division *Problem::find_division(const Affine &dividend, const Affine &divisor,
                                       const std::optional<Integer> &least) const {
  for (const KnownDivision &known : divisions_)
    if (known.least == least && known.divisor == divisor && known.dividend == dividend)
      return &known.result;
  return nullptr;
}

Division Problem::divide(const Value &value, const Integer &divisor, const Integer &least) {
  const Range quotients{floor_div(value.range.low - least, divisor),
                        floor_div(value.range.high - least, divisor)};
  if (quotients.low == quotients.high)
    return {Value::constant(quotients.low), value + -(quotients.low * divisor)};
  if (const Division *known = find_division(value.form, divisor, least))
    return *known;
  const Value quotient = add_variable(quotients);
  const Value remainder{value.form - quotient.form * divisor, {least, least + divisor - 1}};
  require(Formula::nonnegative(remainder.form - remainder.range.low));
  require(Formula::nonnegative(remainder.range.high - remainder.form));
  divisions_.push_back({value.form, divisor, least, {quotient, remainder}});
  return divisions_.back().result;
}

Division Problem::divide_truncating(const Value &value, const Value &divisor) {
  const bool by_constant = divisor.form.is_constant() && divisor.form.constant() != 0;
  const Integer size = abs(divisor.form.constant());
  if (by_constant && divisor.form.constant() < 0) {
    const Division mirrored = divide_truncating(value, Value::constant(size));
    return {mirrored.quotient * -1, mirrored.remainder};
  }
  if (by_constant && value.range.low >= 0)
    return divide(value, size);
  if (const Division *known = find_division(value.form, divisor.form, std::nullopt))
    return *known;
  Division result;
  if (by_constant) {
    result.quotient =
        add_variable({floor_div(value.range.low, size), ceil_div(value.range.high, size)});
    const Affine rest = value.form - result.quotient.form * size;
    result.remainder = {rest, {1 - size, size - 1}};
    require(Formula::nonnegative(rest + (size - 1)) & Formula::nonnegative(size - 1 - rest));
    require((at_least(value, 0) & at_least(result.remainder, 0)) |
            (at_most(value, -1) & at_most(result.remainder, 0)));
  } else {
    result = divide_by_variable(value, divisor);
  }
  divisions_.push_back({value.form, divisor.form, std::nullopt, result});
  return result;
}

// Says nothing about a division by a negative number, beyond the size of the results.
Division Problem::divide_by_variable(const Value &value, const Value &divisor) {
  const Integer size = magnitude(value.range);
  const Range towards_zero = hull(value.range, {0, 0});
  const Value quotient = add_variable(divisor.range.low >= 0 ? towards_zero : Range{-size, size});
  const Value remainder = add_variable(towards_zero);
  const Value whole = multiply(quotient, divisor);
  const Formula ignored = at_most(divisor, 0);
  require(ignored | equal(whole + remainder, value));
  for (const int sign : {1, -1})
    require(ignored | at_most(value * sign, -1) |
            (at_least(remainder * sign, 0) & at_least(divisor, remainder * sign + 1) &
             at_least(quotient * sign, 0) & at_least(value * sign, (quotient + remainder) * sign)));
  return {quotient, remainder};
}

Value Problem::multiply(const Value &a, const Value &b) {
  if (a.form.is_constant())
    return b * a.form.constant();
  if (b.form.is_constant())
    return a * b.form.constant();
  Value first = a;
  Value second = b;
  const Integer factor = remove_content(first) * remove_content(second);
  if (second.form < first.form)
    std::swap(first, second);
  return product_variable(first, second) * factor;
}

// The solver is linear, so a product is a new variable, tied to its factors and to the other
// products by the ways in which multiplication keeps order.
Value Problem::product_variable(const Value &a, const Value &b) {
  for (const Product &known : products_)
    if (known.a.form == a.form && known.b.form == b.form)
      return known.result;
  const Product product{a, b,
                        add_variable(hull((a * b.range.low).range, (a * b.range.high).range))};
  bound_product(a, b, product.result, 1);
  bound_product(b, a, product.result, 1);
  for (const Product &known : products_) {
    relate_products(product, known);
    relate_products(product, {known.b, known.a, known.result});
  }
  products_.push_back(product);
  return product.result;
}

// Pairs the first factors of two products with each other, and the second factors likewise.
void Problem::relate_products(const Product &first, const Product &second) {
  const Value difference = first.result - second.result;
  if (may_be_equal(first.b, second.b))
    bound_product(first.a - second.a, first.b, difference, largest_row_gap,
                  !equal(first.b, second.b));
  if (may_be_equal(first.a, second.a))
    bound_product(first.b - second.b, first.a, difference, largest_row_gap,
                  !equal(first.a, second.a));
  if (first.a.form == second.a.form || first.b.form == second.b.form)
    return;
  order_products(first, second);
  order_products(second, first);
}

// 0 <= a <= A and 0 <= b <= B give a*b <= A*B. If also a < A, then a*b + b <= A*B; likewise for b.
void Problem::order_products(const Product &small, const Product &large) {
  const Formula unordered = at_most(small.a, -1) | at_most(small.b, -1) |
                            !at_least(large.a, small.a) | !at_least(large.b, small.b);
  require(unordered | at_least(small.a, large.a) | at_least(large.result, small.result + small.b));
  require(unordered | at_least(small.b, large.b) | at_least(large.result, small.result + small.a));
  require(unordered | at_least(large.result, small.result));
}

// Where PRODUCT == A * B and B >= 0: A >= k gives PRODUCT >= k*B, and A <= -k gives
// PRODUCT <= -k*B. The equation need not hold where EXCUSE does.
void Problem::bound_product(const Value &a, const Value &b, const Value &product, int largest_gap,
                            const Formula &excuse) {
  if (a.form.is_constant())
    return require(excuse | equal(product, b * a.form.constant()));
  for (int gap = largest_gap; gap >= 0; --gap)
    for (const int sign : {1, -1})
      require(excuse | at_most(b, -1) | at_most(a * sign, gap - 1) |
              at_least(product * sign, b * gap));
}

// VALUE & BITS. Each run of ones in BITS keeps the difference of two remainders.
Value Problem::mask(const Value &value, const Integer &bits) {
  if (bits == 0)
    return Value::constant(0);
  const Integer start = lowest_bit(bits);
  const Integer rest = bits + start;
  if (rest == 0)
    return divide(value, start).quotient * start;
  const Integer end = lowest_bit(rest);
  const Value run = divide(divide(value, end).remainder, start).quotient * start;
  return run + mask(value, rest - end);
}

Value Problem::bitwise_and(const Value &a, const Value &b) {
  if (a.form.is_constant() && !b.form.is_constant())
    return bitwise_and(b, a);
  if (b.form.is_constant()) {
    // Each change between zeros and ones costs a variable.
    const mpz_class bits = b.form.constant().to_mpz();
    const mpz_class changes = bits ^ (bits >> 1);
    if (mpz_popcount(changes.get_mpz_t()) <= 2)
      return mask(a, b.form.constant());
  }
  const Integer zero;
  Range range{std::min(a.range.low, zero) + std::min(b.range.low, zero),
              std::max({a.range.high, b.range.high, zero})};
  for (const Value *operand : {&a, &b})
    if (operand->range.low >= 0)
      range = {0, std::min(range.high, operand->range.high)};
  Value result = add_variable(range);
  for (const Value *operand : {&a, &b})
    require(at_most(*operand, -1) | (at_least(result, 0) & at_least(*operand, result)));
  require(at_least(a, 0) | at_least(b, 0) | (at_least(a, result) & at_least(b, result)));
  // If either is negative then so is a | b, which is a + b - result.
  require((at_least(a, 0) & at_least(b, 0)) | at_least(result, a + b + 1));
  const Range both = hull(a.range, b.range);
  if (both.low >= 0 && both.high <= 1)
    require(at_least(result + 1, a + b));
  return result;
}

Value Problem::minimum(const Value &a, const Value &b) {
  Value result =
      add_variable({std::min(a.range.low, b.range.low), std::min(a.range.high, b.range.high)});
  require(at_least(a, result) & at_least(b, result) & (at_least(result, a) | at_least(result, b)));
  return result;
}

Value Problem::select(const Formula &condition, const Value &if_true, const Value &if_false) {
  Value result = add_variable(hull(if_true.range, if_false.range));
  require((condition & equal(result, if_true)) | ((!condition) & equal(result, if_false)));
  return result;
}

} // namespace cleave::facts
