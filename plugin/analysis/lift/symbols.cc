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

Variable Symbols::add_computed(const std::string &name, Symbol::Origin origin,
                               std::vector<Polynomial> operands) {
  Symbol symbol = symbol_in(ssizetype, name + std::to_string(nest_.symbols.size()));
  symbol.origin = origin;
  symbol.operands = std::move(operands);
  return add(symbol);
}

std::optional<Polynomial> Symbols::divide(const Polynomial &dividend, const Polynomial &divisor) {
  if (!divisor.is_constant()) {
    if (nest_.loops_in(dividend) || nest_.loops_in(divisor))
      return std::nullopt;
    return Polynomial::variable(
        add_computed("quotient", Symbol::Origin::Quotient, {dividend, divisor}));
  }
  const Integer by = divisor.constant();
  Polynomial whole;
  Polynomial rest;
  for (const auto &[monomial, coefficient] : dividend.terms())
    if (floor_mod(coefficient, by) == 0)
      whole += Polynomial::term(monomial, floor_div(coefficient, by));
    else
      rest += Polynomial::term(monomial, coefficient);
  if (nest_.loops_in(rest))
    return std::nullopt;
  return whole +
         (rest.is_constant() ? Polynomial(floor_div(rest.constant(), by)) : floor(rest, by));
}

Variable Symbols::least(const std::vector<Polynomial> &values) {
  const Variable made = add_computed("count", Symbol::Origin::Least, values);
  for (const Polynomial &value : values)
    add_fact(value - Polynomial::variable(made));
  return made;
}

Polynomial Symbols::stray_bits(const Polynomial &mask) {
  if (mask.is_constant()) {
    const Integer size = mask.constant() + 1;
    return gcd(size, Integer::power_of_two(64)) == size ? 0 : 1;
  }
  const Variable made = add_computed("stray", Symbol::Origin::StrayBits, {mask});
  nest_.symbols[made].least = 0;
  nest_.symbols[made].most = 1;
  return Polynomial::variable(made);
}

// A loop that goes on for longer may never end, and is left to the original from there on.
Variable Symbols::rehearsed_count() {
  constexpr unsigned longest_bits = 24;
  const Variable made = add_computed("count", Symbol::Origin::Rehearsal, {});
  nest_.symbols[made].least = 0;
  nest_.symbols[made].most = Integer::power_of_two(std::min(longest_bits, nest_.address_bits - 4));
  return made;
}

Variable Symbols::add_element(tree type, const std::string &name, Symbol::Origin origin,
                              LoopId loop) {
  Symbol element = symbol_in(type, name);
  element.kind = Symbol::Kind::Element;
  element.varies = only(loop);
  for (const char *which : {"least(", "greatest("}) {
    Symbol extreme = symbol_in(type, which + name + ")");
    extreme.origin = origin;
    element.operands.push_back(Polynomial::variable(add(extreme)));
  }
  return add(element);
}

Variable Symbols::element(Scan scan, LoopId loop) {
  const Variable made =
      add_element(TREE_TYPE(scan.value), tree_text(scan.value), Symbol::Origin::Scan, loop);
  scan.least = made - 2;
  scan.greatest = made - 1;
  scans_.push_back(std::move(scan));
  return made;
}

Variable Symbols::watch(tree value, tree origin) {
  const Variable made = add_element(origin ? ssizetype : TREE_TYPE(value), tree_text(value),
                                    Symbol::Origin::Rehearsal, first_loop);
  watched_.push_back({value, origin, made, made - 2, made - 1});
  return made;
}

std::vector<tree> Symbols::watched_values() const {
  std::vector<tree> values;
  values.reserve(watched_.size());
  for (const Watched &it : watched_)
    values.push_back(it.value);
  return values;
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

bool Symbols::has_slot(const RowTable &table, const Polynomial &offset) const {
  const Polynomial distance = offset - Polynomial(residues_[&table - nest_.tables.data()]);
  return std::all_of(distance.terms().begin(), distance.terms().end(),
                     [&](const auto &term) { return floor_mod(term.second, table.step) == 0; });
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
