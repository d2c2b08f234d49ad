#include "math/integer.h"

#include <gtest/gtest.h>

#include <vector>

namespace cleave {
namespace {

// Values on both sides of every boundary at which the representation or an algorithm changes.
std::vector<mpz_class> edge_values() {
  std::vector<mpz_class> values;
  for (const unsigned exponent : {0, 2, 31, 32, 62, 63, 64, 65, 126, 127, 128, 200})
    for (const int multiple : {1, -1, 3, -3})
      for (const int offset : {-1, 0, 1})
        values.emplace_back(multiple * (mpz_class(1) << exponent) + offset);
  return values;
}

template <class Check> void for_each_pair(const Check &check) {
  const std::vector<mpz_class> values = edge_values();
  for (const mpz_class &a : values)
    for (const mpz_class &b : values)
      check(a, b);
}

void expect_value(const Integer &actual, const mpz_class &expected) {
  EXPECT_EQ(actual.to_string(), expected.get_str());
  EXPECT_TRUE(actual == Integer(expected));
  EXPECT_EQ(actual.fits_long(), expected.fits_slong_p());
}

TEST(Integer, ConvertsLikeGmp) {
  for (const mpz_class &value : edge_values()) {
    const Integer integer = value;
    EXPECT_TRUE(integer.to_mpz() == value);
    EXPECT_EQ(integer.sign(), sgn(value));
    EXPECT_DOUBLE_EQ(integer.to_double(), value.get_d());
    expect_value(-integer, -value);
    expect_value(abs(integer), ::abs(value));
  }
  EXPECT_EQ(Integer(LONG_MIN).to_long(), LONG_MIN);
  expect_value(ULONG_MAX, ULONG_MAX);
}

TEST(Integer, MakesPowersOfTwo) {
  for (unsigned exponent = 0; exponent < 200; ++exponent)
    expect_value(Integer::power_of_two(exponent), mpz_class(1) << exponent);
}

TEST(Integer, AddsAndMultipliesLikeGmp) {
  for_each_pair([](const mpz_class &a, const mpz_class &b) {
    expect_value(Integer(a) + Integer(b), a + b);
    expect_value(Integer(a) - Integer(b), a - b);
    expect_value(Integer(a) * Integer(b), a * b);
    expect_value(gcd(Integer(a), Integer(b)), ::gcd(a, b));
  });
}

TEST(Integer, ComparesLikeGmp) {
  for_each_pair([](const mpz_class &a, const mpz_class &b) {
    const Integer x = a;
    const Integer y = b;
    EXPECT_EQ(x == y, a == b);
    EXPECT_EQ(x != y, a != b);
    EXPECT_EQ(x < y, a < b);
    EXPECT_EQ(x <= y, a <= b);
    EXPECT_EQ(x > y, a > b);
    EXPECT_EQ(x >= y, a >= b);
  });
}

TEST(Integer, DividesLikeGmp) {
  for_each_pair([](const mpz_class &a, const mpz_class &b) {
    if (b == 0)
      return;
    mpz_class expected;
    mpz_fdiv_q(expected.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
    expect_value(floor_div(a, b), expected);
    mpz_cdiv_q(expected.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
    expect_value(ceil_div(a, b), expected);
    mpz_fdiv_r(expected.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
    expect_value(floor_mod(a, b), expected);
  });
}

// Arithmetic reaches this value inline, while conversion from GMP does not.
TEST(Integer, HandlesTheLeastInlineValue) {
  const Integer least = Integer::power_of_two(126) * -2;
  const mpz_class magnitude = mpz_class(1) << 127;
  expect_value(least, -magnitude);
  expect_value(floor_div(least, -1), magnitude);
  expect_value(gcd(least, least), magnitude);
}

TEST(Integer, CopiesAreIndependent) {
  const Integer original = Integer::power_of_two(200);
  Integer copy = original;
  copy += copy;
  expect_value(original, mpz_class(1) << 200);
  expect_value(copy, mpz_class(1) << 201);
}

} // namespace
} // namespace cleave
