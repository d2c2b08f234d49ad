// Subscripts, guard terms and their freedom from overflow.
#include <gtest/gtest.h>

#include "model/guard/compact.h"
#include "model/guard/overflow.h"
#include "nest_builder.h"

namespace cleave {
namespace {

std::vector<Polynomial> nonnegative_terms(const std::vector<GuardTerm> &terms) {
  std::vector<Polynomial> values;
  for (const GuardTerm &term : terms)
    if (term.kind == GuardTerm::Kind::Nonnegative)
      values.push_back(term.value);
  return values;
}

bool has(const std::vector<Polynomial> &values, const Polynomial &value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

TEST(Delinearise, GuardsThatARowStaysInItsRow) {
  NestBuilder built;
  const Polynomial width = built.input("width");
  const Polynomial pitch = built.input("pitch");
  const Polynomial y = built.loop(0, 99);
  const Polynomial x = built.loop(0, width - 1);
  const StatementId store = built.store(0, (y + 1) * pitch + x, built.load(0, y * pitch + x));
  built.finish();
  EXPECT_EQ(built.nest.statements[store].access.subscripts,
            (std::vector{*(y + 1).as_affine(), *x.as_affine()}));
  EXPECT_TRUE(has(nonnegative_terms(built.assumptions.terms()), (pitch - width) * 4));
}

TEST(Delinearise, SeesThroughAPitchThatIsASum) {
  NestBuilder built;
  const Polynomial m = built.input("m", 1, 1000);
  const Polynomial y = built.loop(0, 99);
  const Polynomial x = built.loop(0, m);
  const StatementId store = built.store(0, (y + 1) * (m + 1) + x, built.load(0, y * (m + 1) + x));
  built.finish();
  EXPECT_EQ(built.nest.statements[store].access.subscripts,
            (std::vector{*(y + 1).as_affine(), *x.as_affine()}));
  EXPECT_TRUE(built.assumptions.terms().empty());
}

TEST(Delinearise, FindsNoRowsWhereOneAlwaysSpills) {
  NestBuilder built;
  const Polynomial n = built.input("n", 1, 1000);
  const Polynomial y = built.loop(0, 99);
  const Polynomial x = built.loop(0, n);
  const StatementId store = built.store(0, y * n + x, built.load(1, x));
  built.finish();
  EXPECT_TRUE(built.nest.statements[store].access.subscripts.empty());
}

TEST(Assumptions, ProvesGuardsOrRefuses) {
  NestBuilder built;
  const Polynomial n = built.input("n");
  const Polynomial size = built.input("size");
  const Polynomial i = built.loop(0, n - 1);
  const Where everywhere{first_loop, 0, {}};
  EXPECT_TRUE(built.assumptions.require(n - 1 - i, everywhere));
  EXPECT_TRUE(built.assumptions.terms().empty());
  EXPECT_FALSE(built.assumptions.require(i - 1, everywhere));
  EXPECT_TRUE(built.assumptions.require(size - 1 - i * 2, everywhere));
  EXPECT_EQ(nonnegative_terms(built.assumptions.terms()), std::vector{size - n * 2 + 1});
}

TEST(Guard, BoundsFactorsBeforeItMultipliesThem) {
  NestBuilder built;
  const Polynomial n = built.input("n", 0, Integer::power_of_two(64) - 1);
  const Polynomial m = built.input("m");
  GuardTerm product;
  product.value = n * m * 8 - 100;
  Result<std::vector<GuardTerm>> guard = make_overflow_free(built.nest, {product}, {});
  ASSERT_TRUE(guard);
  ASSERT_EQ(guard->size(), 3U);
  Integer largest = 8;
  for (const unsigned i : {0, 1}) {
    EXPECT_EQ((*guard)[i].kind, GuardTerm::Kind::Bounded);
    largest *= std::max(abs((*guard)[i].least), (*guard)[i].most);
  }
  EXPECT_LE(largest, Integer::power_of_two(guard_value_bits(built.nest)));
  EXPECT_EQ(guard->back().value, product.value);
}

TEST(Guard, TakesSingleWordsOnlyIfOrdinarySizesStillPass) {
  NestBuilder built;
  built.nest.address_bits = 32;
  const Polynomial n = built.input("n");
  GuardTerm term;
  term.value = n * n * n - 100;
  EXPECT_FALSE(fit_in_words(built.nest, {term}, {}));
  EXPECT_EQ(built.nest.arithmetic.bits, 64U);
  term.value = n * n - 100;
  EXPECT_TRUE(fit_in_words(built.nest, {term}, {}));
  EXPECT_EQ(built.nest.arithmetic.bits, 32U);
}

bool admits(const std::vector<GuardTerm> &guard, const std::vector<Integer> &inputs) {
  return std::all_of(guard.begin(), guard.end(), [&](const GuardTerm &term) {
    if (term.kind == GuardTerm::Kind::Bounded)
      return term.least <= inputs[term.subject] && inputs[term.subject] <= term.most;
    Polynomial value = term.value;
    for (Variable input = 0; input < inputs.size(); input++)
      value = value.substituted(input, inputs[input]);
    return value.constant() >= 0;
  });
}

TEST(Guard, CompactsWithoutAdmittingMore) {
  NestBuilder built;
  const Polynomial n = built.input("n");
  const Polynomial m = built.input("m");
  const Polynomial wrap = Integer::power_of_two(31);
  std::vector<GuardTerm> terms;
  for (const Polynomial &value :
       {n * m * 8 - 100, n - 16, m * 8, n * m, wrap - n * m + m, wrap - n * m - n, wrap + n * m})
    terms.emplace_back().value = value;
  const std::vector<GuardTerm> whole = *make_overflow_free(built.nest, terms, {});
  const std::vector<GuardTerm> brief = compacted(built.nest, whole);
  EXPECT_EQ(nonnegative_terms(brief), (std::vector{n * m - 13, wrap - n * m - n}));

  const std::vector<Integer> sizes{-46341, -16, -1, 0, 1, 15, 16, 17, 46340, 46341, 1 << 27};
  for (const Integer &first : sizes)
    for (const Integer &second : sizes)
      EXPECT_EQ(admits(brief, {first, second}), admits(whole, {first, second}));
}

TEST(Guard, KeepsLoopBoundsWithinANarrowAddress) {
  NestBuilder built;
  built.nest.address_bits = 32;
  const Polynomial n = built.input("n");
  Result<std::vector<GuardTerm>> guard = make_overflow_free(built.nest, {}, {*n.as_affine()});
  ASSERT_TRUE(guard);
  ASSERT_EQ(guard->size(), 1U);
  EXPECT_EQ(guard->front().most, Integer::power_of_two(28));
}

} // namespace
} // namespace cleave
