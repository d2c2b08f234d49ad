#include "model/piecewise.h"

#include <set>

namespace cleave {
namespace {

// Whether A is B times a positive number.
bool is_positive_multiple(const Polynomial &a, const Polynomial &b) {
  if (a.terms().empty() || b.terms().empty())
    return false;
  const Integer &of_a = a.terms().rbegin()->second;
  const Integer &of_b = b.terms().rbegin()->second;
  return of_a.sign() == of_b.sign() && a * Polynomial(of_b) == b * Polynomial(of_a);
}

Piece with_value(Piece piece, Variable symbol, const Polynomial &value, const Polynomial &row) {
  piece.value = piece.value.substituted(symbol, value);
  for (Polynomial &earlier : piece.rows)
    earlier = earlier.substituted(symbol, value);
  piece.rows.push_back(row);
  return piece;
}

} // namespace

std::vector<Variable> piecewise_symbols(const Nest &nest, const Polynomial &value) {
  std::set<Variable> found;
  std::vector<Variable> pending = value.variables();
  while (!pending.empty()) {
    const Variable variable = pending.back();
    pending.pop_back();
    if (nest.symbols[variable].kind == Symbol::Kind::Piecewise && found.insert(variable).second)
      for (const Polynomial &operand : nest.symbols[variable].operands)
        for (const Variable inner : operand.variables())
          pending.push_back(inner);
  }
  return {found.rbegin(), found.rend()};
}

std::vector<Piece> pieces_of(const Nest &nest, const Polynomial &value) {
  std::vector<Piece> pieces{{value, {}}};
  for (const Variable symbol : piecewise_symbols(nest, value)) {
    const std::vector<Polynomial> &operands = nest.symbols[symbol].operands;
    std::vector<Piece> finer;
    for (const Piece &piece : pieces) {
      finer.push_back(with_value(piece, symbol, operands[1], operands[0]));
      finer.push_back(with_value(piece, symbol, operands[2], -operands[0] - Polynomial(1)));
    }
    pieces = std::move(finer);
  }
  return pieces;
}

std::optional<std::vector<Polynomial>> conjuncts_of(const Nest &nest, const Polynomial &value) {
  const std::vector<Variable> symbols = piecewise_symbols(nest, value);
  if (symbols.empty())
    return std::vector{value};
  const std::vector<Polynomial> &operands = nest.symbols[symbols[0]].operands;
  const Polynomial chosen = value.substituted(symbols[0], operands[1]);
  const Polynomial other = value.substituted(symbols[0], operands[2]);
  // The test must pick whichever is less. Where the two are equal it may pick either.
  if (!is_positive_multiple(other - chosen, operands[0]) &&
      !is_positive_multiple(other - chosen, operands[0] + Polynomial(1)))
    return std::nullopt;
  std::optional<std::vector<Polynomial>> all = conjuncts_of(nest, chosen);
  const std::optional<std::vector<Polynomial>> rest = conjuncts_of(nest, other);
  if (!all || !rest)
    return std::nullopt;
  all->insert(all->end(), rest->begin(), rest->end());
  return all;
}

} // namespace cleave
