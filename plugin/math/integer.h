// Exact integers. Nothing here overflows, so no caller checks for it.
//
// A value lives in a double machine word, which holds the bounds of every 64-bit type with room to
// add them up, and moves to GMP only when that overflows.

#pragma once

#include <climits>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include <gmpxx.h>

namespace cleave {

class Integer {
public:
  Integer() = default;
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  Integer(T value) : word_(value) {
    static_assert(sizeof(T) < sizeof(Word), "convert wider types through mpz_class");
  }
  Integer(const mpz_class &value);

  Integer(const Integer &other)
      : word_(other.word_), big_(other.big_ ? copy_big(other) : nullptr) {}
  Integer(Integer &&) noexcept = default;
  Integer &operator=(const Integer &other) { return *this = Integer(other); }
  Integer &operator=(Integer &&) noexcept = default;
  ~Integer() = default;

  static Integer power_of_two(unsigned exponent);

  // -1, 0 or 1.
  int sign() const { return big_ ? compare_big(*this, {}) : int(word_ > 0) - int(word_ < 0); }
  bool fits_long() const { return !big_ && word_ >= LONG_MIN && word_ <= LONG_MAX; }
  // Requires fits_long().
  long to_long() const { return static_cast<long>(word_); }
  double to_double() const { return big_ ? big_->get_d() : static_cast<double>(word_); }
  mpz_class to_mpz() const;
  std::string to_string() const;

  friend Integer operator+(const Integer &a, const Integer &b) {
    Integer sum;
    if (a.big_ || b.big_ || __builtin_add_overflow(a.word_, b.word_, &sum.word_))
      sum.set_with_gmp(mpz_add, a, b);
    return sum;
  }
  friend Integer operator-(const Integer &a, const Integer &b) {
    Integer difference;
    if (a.big_ || b.big_ || __builtin_sub_overflow(a.word_, b.word_, &difference.word_))
      difference.set_with_gmp(mpz_sub, a, b);
    return difference;
  }
  friend Integer operator*(const Integer &a, const Integer &b) {
    Integer product;
    if (a.is_half() && b.is_half())
      product.word_ = Word(Half(a.word_)) * Half(b.word_);
    else
      product.set_wide_product(a, b);
    return product;
  }
  Integer operator-() const { return Integer() - *this; }
  Integer &operator+=(const Integer &other) { return *this = *this + other; }
  Integer &operator-=(const Integer &other) { return *this = *this - other; }
  Integer &operator*=(const Integer &other) { return *this = *this * other; }

  friend bool operator==(const Integer &a, const Integer &b) {
    return a.big_ || b.big_ ? compare_big(a, b) == 0 : a.word_ == b.word_;
  }
  friend bool operator<(const Integer &a, const Integer &b) {
    return a.big_ || b.big_ ? compare_big(a, b) < 0 : a.word_ < b.word_;
  }
  friend bool operator!=(const Integer &a, const Integer &b) { return !(a == b); }
  friend bool operator>(const Integer &a, const Integer &b) { return b < a; }
  friend bool operator<=(const Integer &a, const Integer &b) { return !(b < a); }
  friend bool operator>=(const Integer &a, const Integer &b) { return !(a < b); }

  friend Integer floor_div(const Integer &dividend, const Integer &divisor);
  friend Integer gcd(const Integer &a, const Integer &b);

private:
#ifdef __SIZEOF_INT128__
  __extension__ using Word = __int128;
  using Half = std::int64_t;
#else
  using Word = std::int64_t;
  using Half = std::int32_t;
#endif
  using GmpOperation = void (*)(mpz_ptr, mpz_srcptr, mpz_srcptr);

  struct BigDeleter {
    [[gnu::cold]] void operator()(mpz_class *big) const;
  };

  // Whether the machine can multiply or divide the value in one instruction.
  bool is_half() const { return !big_ && word_ == Half(word_); }

  // The rare cases are out of line: every operation is inlined in hundreds of places.
  void set_wide_product(const Integer &a, const Integer &b);
  [[gnu::cold]] void set_with_gmp(GmpOperation operation, const Integer &a, const Integer &b);
  [[gnu::cold]] static mpz_class *copy_big(const Integer &value);
  [[gnu::cold, gnu::pure]] static int compare_big(const Integer &a, const Integer &b);

  Word word_ = 0;                              // The value, unless big_ is set.
  std::unique_ptr<mpz_class, BigDeleter> big_; // Null for all but very large values.
};

// Division by a nonzero DIVISOR, rounding down or up. The remainder has the sign of the divisor.
Integer floor_div(const Integer &dividend, const Integer &divisor);
Integer ceil_div(const Integer &dividend, const Integer &divisor);
Integer floor_mod(const Integer &dividend, const Integer &divisor);

// Never negative; gcd(0, 0) is 0.
Integer gcd(const Integer &a, const Integer &b);

inline Integer abs(const Integer &value) { return value.sign() < 0 ? -value : value; }

} // namespace cleave
