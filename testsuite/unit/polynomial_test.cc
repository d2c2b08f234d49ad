// Affine forms and polynomials: each operation must commute with evaluation at a point.

#include "math/polynomial.h"

#include <gtest/gtest.h>

#include "random.h"

namespace cleave {
namespace {

using namespace testing_support;

Affine random_affine(Random &random) {
  Affine form = random.between(-3, 3);
  for (long terms = random.between(0, 4); terms > 0; --terms) {
    const auto variable = static_cast<Variable>(random.between(0, 3));
    form += Affine::variable(variable, random.between(-2, 2));
  }
  return form;
}

Polynomial random_polynomial(Random &random) {
  Polynomial product = random_affine(random);
  for (long factors = random.between(0, 2); factors > 0; --factors)
    product = product * random_affine(random);
  return product + random_affine(random);
}

Point random_point(Random &random) {
  return {random.between(-9, 9), random.between(-9, 9), random.between(-9, 9), 11};
}

long evaluate(const Polynomial &polynomial, const Point &point) {
  long sum = 0;
  for (const auto &[monomial, coefficient] : polynomial.terms()) {
    EXPECT_TRUE(coefficient != 0);
    long product = coefficient.to_long();
    for (const Variable variable : monomial)
      product *= point[variable];
    sum += product;
  }
  return sum;
}

TEST(Affine, OperationsCommuteWithEvaluation) {
  Random random(1);
  for (int round = 0; round < 1000; ++round) {
    const Affine a = random_affine(random);
    const Affine b = random_affine(random);
    const Point point = random_point(random);
    EXPECT_EQ(evaluate(a * 3 - b, point), 3 * evaluate(a, point) - evaluate(b, point));
    EXPECT_EQ(evaluate(a.substituted(1, b), point),
              evaluate(a, {point[0], evaluate(b, point), point[2], point[3]}));
    EXPECT_EQ(evaluate(a.renamed([](Variable variable) { return (3 - variable) / 2; }), point),
              evaluate(a, {point[1], point[1], point[0], point[0]}));
  }
}

TEST(Affine, HasOneRepresentationOfEachValue) {
  Random random(2);
  for (int round = 0; round < 1000; ++round) {
    const Affine a = random_affine(random);
    const Affine b = random_affine(random);
    EXPECT_TRUE(a + b - a == b);
    EXPECT_TRUE((a * 0).is_constant());
    EXPECT_EQ(int(a < b) + int(b < a) + int(a == b), 1);
    EXPECT_TRUE(Polynomial(a).as_affine() == a);
  }
}

TEST(Affine, Prints) {
  EXPECT_EQ(Affine().to_string(name_of), "0");
  EXPECT_EQ((Affine::variable(7, 2) - Affine::variable(3) - 5).to_string(name_of),
            "-x3 + 2*x7 - 5");
}

TEST(Polynomial, OperationsCommuteWithEvaluation) {
  Random random(3);
  for (int round = 0; round < 500; ++round) {
    const Polynomial a = random_polynomial(random);
    const Polynomial b = random_polynomial(random);
    const Point point = random_point(random);
    EXPECT_EQ(evaluate(a - b, point), evaluate(a, point) - evaluate(b, point));
    EXPECT_EQ(evaluate(a * b, point), evaluate(a, point) * evaluate(b, point));
    EXPECT_EQ(evaluate(a.substituted(0, b), point),
              evaluate(a, {evaluate(b, point), point[1], point[2], point[3]}));
    EXPECT_TRUE(a.coefficient(2) * Polynomial::variable(2) + a.substituted(2, 0) == a);
  }
}

TEST(Polynomial, DescribesItself) {
  const Polynomial p = Polynomial::term({5, 2, 2}, 3) - Polynomial::variable(5) + 4;
  EXPECT_EQ(p.to_string(name_of), "3*x2*x2*x5 - x5 + 4");
  EXPECT_EQ(p.degree(), 3U);
  EXPECT_EQ(p.constant().to_long(), 4);
  EXPECT_EQ(p.variables(), std::vector<Variable>({2, 5}));
  EXPECT_TRUE(p.mentions(2));
  EXPECT_FALSE(p.mentions(3));
  EXPECT_FALSE(p.as_affine().has_value());
}

} // namespace
} // namespace cleave
