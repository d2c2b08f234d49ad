#include "analysis/lift/symbols.h"

#include "gcc/integers.h"
#include "gcc/remarks.h"
#include "model/simplify/delinearise.h"

namespace cleave {
namespace {

Symbol symbol_in(tree type, std::string name) {
  Symbol symbol;
  symbol.name = std::move(name);
  symbol.least = least_of(type);
  symbol.most = most_of(type);
  return symbol;
}

} // namespace

Integer least_of(tree type) { return integer_of(wi::min_value(type), TYPE_SIGN(type)); }
Integer most_of(tree type) { return integer_of(wi::max_value(type), TYPE_SIGN(type)); }

Variable Symbols::add(Symbol symbol) {
  nest_.symbols.push_back(std::move(symbol));
  return nest_.symbols.size() - 1;
}

Variable Symbols::input(const Input &value, tree type) {
  for (const auto &[variable, known] : inputs_)
    if (known.value == value.value && known.minus == value.minus)
      return variable;
  Symbol symbol =
      symbol_in(type, tree_text(value.value) + (value.minus ? "-" + tree_text(value.minus) : ""));
  // The range of a name inside the nest holds only under the branches above it there.
  if (TREE_CODE(value.value) == SSA_NAME && INTEGRAL_TYPE_P(TREE_TYPE(value.value)) &&
      !region_.defines(value.value))
    if (const auto bounds = recorded_bounds(value.value)) {
      symbol.least = integer_of(bounds->first, TYPE_SIGN(type));
      symbol.most = integer_of(bounds->second, TYPE_SIGN(type));
    }
  const Variable made = add(symbol);
  inputs_[made] = value;
  return made;
}

Variable Symbols::piecewise(const Polynomial &row, const Polynomial &chosen,
                            const Polynomial &other) {
  Symbol symbol;
  symbol.kind = Symbol::Kind::Piecewise;
  symbol.operands = {row, chosen, other};
  for (Variable known = 0; known < nest_.symbols.size(); known++)
    if (nest_.symbols[known].operands == symbol.operands)
      return known;
  const auto text = [&](const Polynomial &value) {
    return value.to_string([&](Variable variable) { return nest_.symbols[variable].name; });
  };
  symbol.name = "(" + text(row) + " >= 0 ? " + text(chosen) + " : " + text(other) + ")";
  symbol.varies = nest_.loops_in(row) | nest_.loops_in(chosen) | nest_.loops_in(other);
  return add(symbol);
}

Variable Symbols::quotient(const Polynomial &dividend, const Polynomial &divisor) {
  Symbol symbol = symbol_in(ssizetype, "quotient" + std::to_string(nest_.symbols.size()));
  symbol.origin = Symbol::Origin::Quotient;
  symbol.operands = {dividend, divisor};
  return add(symbol);
}

Variable Symbols::element(Scan scan, LoopId loop) {
  tree type = TREE_TYPE(scan.value);
  const std::string name = tree_text(scan.value);
  const auto extreme = [&](const std::string &which) {
    Symbol symbol = symbol_in(type, which + "(" + name + ")");
    symbol.origin = Symbol::Origin::Scan;
    return add(symbol);
  };
  scan.least = extreme("least");
  scan.greatest = extreme("greatest");
  Symbol symbol = symbol_in(type, name);
  symbol.kind = Symbol::Kind::Element;
  symbol.operands = {Polynomial::variable(scan.least), Polynomial::variable(scan.greatest)};
  symbol.varies = only(loop);
  scans_.push_back(std::move(scan));
  return add(symbol);
}

void Symbols::add_fact(const Polynomial &value) {
  if (const std::optional<Affine> row = value.as_affine())
    nest_.facts.require_nonnegative(*row);
}

ObjectId Symbols::object(tree base) {
  const std::size_t known = std::find(objects_.begin(), objects_.end(), base) - objects_.begin();
  if (known == objects_.size())
    objects_.push_back(base);
  return ObjectId(known);
}

const RowTable &Symbols::table(tree base, const Integer &step, const Integer &offset,
                               tree pointer) {
  const ObjectId pointers = object(base);
  for (std::size_t i = 0; i < nest_.tables.size(); i++)
    if (nest_.tables[i].pointers == pointers && nest_.tables[i].step == step &&
        residues_[i] == floor_mod(offset, step))
      return nest_.tables[i];
  Symbol pitch = symbol_in(integer_type_node, "pitch" + std::to_string(nest_.tables.size()));
  pitch.origin = Symbol::Origin::Pitch;
  residues_.push_back(floor_mod(offset, step));
  return nest_.tables.emplace_back(RowTable{object(pointer), pointers, add(pitch), step, {}, {}});
}

const RowTable *Symbols::table_at(tree base) const {
  const std::size_t known = std::find(objects_.begin(), objects_.end(), base) - objects_.begin();
  return nest_.table_of(ObjectId(known));
}

void Symbols::set_range(Variable subject, const Polynomial &first, const Polynomial &last) {
  for (RowTable &table : nest_.tables)
    if (table.pitch == subject) {
      add_bound(table.firsts, first, -1);
      add_bound(table.lasts, last, 1);
    }
  for (const Polynomial &extreme : nest_.symbols[subject].operands)
    nest_.symbols[extreme.variables()[0]].operands = {first, last};
}

} // namespace cleave
