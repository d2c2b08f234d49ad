// The out-of-line half of Integer. Some builds of GCC embed GMP and export part of it, so this file
// keeps to the basic mpz functions and lets GMP allocate nothing that it does not free itself.

#include "math/integer.h"

#include <cstring>
#include <numeric>

namespace cleave {

Integer::Integer(const mpz_class &value) {
  if (mpz_sizeinbase(value.get_mpz_t(), 2) >= sizeof(Word) * CHAR_BIT) {
    big_.reset(new mpz_class(value));
    return;
  }
  mpz_export(&word_, nullptr, 1, sizeof word_, 0, 0, value.get_mpz_t());
  if (sgn(value) < 0)
    word_ = -word_;
}

Integer Integer::power_of_two(unsigned exponent) {
  if (exponent >= sizeof(Word) * CHAR_BIT - 1)
    return mpz_class(mpz_class(1) << exponent);
  Integer power;
  power.word_ = Word(1) << exponent;
  return power;
}

mpz_class Integer::to_mpz() const {
  if (big_)
    return *big_;
  if (fits_long())
    return to_long();
  // Complementing, unlike negating, is safe on the least word.
  const Word magnitude = word_ < 0 ? ~word_ : word_;
  mpz_class value;
  mpz_import(value.get_mpz_t(), 1, 1, sizeof magnitude, 0, 0, &magnitude);
  if (word_ < 0)
    value = ~value;
  return value;
}

std::string Integer::to_string() const {
  const mpz_class value = to_mpz();
  std::string text(mpz_sizeinbase(value.get_mpz_t(), 10) + 2, '\0');
  text.resize(std::strlen(mpz_get_str(text.data(), 10, value.get_mpz_t())));
  return text;
}

void Integer::BigDeleter::operator()(mpz_class *big) const { delete big; }

mpz_class *Integer::copy_big(const Integer &value) { return new mpz_class(*value.big_); }

void Integer::set_wide_product(const Integer &a, const Integer &b) {
  if (a.big_ || b.big_ || __builtin_mul_overflow(a.word_, b.word_, &word_))
    set_with_gmp(mpz_mul, a, b);
}

void Integer::set_with_gmp(GmpOperation operation, const Integer &a, const Integer &b) {
  mpz_class result;
  operation(result.get_mpz_t(), a.to_mpz().get_mpz_t(), b.to_mpz().get_mpz_t());
  *this = result;
}

int Integer::compare_big(const Integer &a, const Integer &b) { return cmp(a.to_mpz(), b.to_mpz()); }

Integer floor_div(const Integer &dividend, const Integer &divisor) {
  if (divisor == 1)
    return dividend;
  if (divisor == -1)
    return -dividend;
  Integer quotient;
  if (dividend.big_ || divisor.big_) {
    quotient.set_with_gmp(mpz_fdiv_q, dividend, divisor);
    return quotient;
  }
  using Half = Integer::Half;
  quotient.word_ = dividend.is_half() && divisor.is_half()
                       ? Half(dividend.word_) / Half(divisor.word_)
                       : dividend.word_ / divisor.word_;
  const bool inexact = quotient.word_ * divisor.word_ != dividend.word_;
  if (inexact && (dividend.word_ < 0) != (divisor.word_ < 0))
    --quotient.word_;
  return quotient;
}

Integer ceil_div(const Integer &dividend, const Integer &divisor) {
  return -floor_div(-dividend, divisor);
}

Integer floor_mod(const Integer &dividend, const Integer &divisor) {
  return dividend - floor_div(dividend, divisor) * divisor;
}

Integer gcd(const Integer &a, const Integer &b) {
  Integer larger = abs(a);
  if (a.big_ || b.big_) {
    larger.set_with_gmp(mpz_gcd, a, b);
    return larger;
  }
  Integer smaller = abs(b);
  while (smaller != 0) {
    if (larger.fits_long() && smaller.fits_long())
      return std::gcd(larger.to_long(), smaller.to_long());
    larger = floor_mod(larger, smaller);
    std::swap(larger, smaller);
  }
  return larger;
}

} // namespace cleave
