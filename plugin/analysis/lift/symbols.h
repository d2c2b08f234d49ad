// Gives the values and the bases of GIMPLE their numbers in the model, each once.
#pragma once

#include "analysis/lift/lifted.h"

namespace cleave {

class Symbols {
public:
  // Adds to the symbols and the tables of NEST.
  Symbols(const Region &region, Nest &nest) : region_(region), nest_(nest) {}

  // The nest so far: its loops and symbols.
  const Nest &nest() const { return nest_; }

  Variable input(const Input &value, tree type);
  Variable piecewise(const Polynomial &row, const Polynomial &chosen, const Polynomial &other);
  // floor(DIVIDEND / DIVISOR), if what varies in it is a multiple.
  std::optional<Polynomial> divide(const Polynomial &dividend, const Polynomial &divisor);
  // Inputs of the origins with these names.
  Variable least(const std::vector<Polynomial> &values);
  Polynomial stray_bits(const Polynomial &mask);
  Variable rehearsed_count();
  Polynomial floor(const Polynomial &dividend, const Integer &divisor) {
    return Polynomial::variable(nest_.derive(dividend, divisor));
  }
  // The Element for SCAN's value, which changes in LOOP.
  Variable element(Scan scan, LoopId loop);
  // The Element for VALUE, which a rehearsal is to watch.
  Variable watch(tree value, tree origin);
  // Records that VALUE, over inputs, is never negative.
  void add_fact(const Polynomial &value);

  ObjectId object(tree base);
  // The table of pointers, STEP bytes apart in the object at BASE, that has one at byte OFFSET. If
  // it is new, POINTER comes to stand for its rows.
  const RowTable &table(tree base, const Integer &step, const Integer &offset, tree pointer);
  // Whether byte OFFSET of TABLE's array is a whole number of steps from its pointers.
  bool has_slot(const RowTable &table, const Polynomial &offset) const;
  // The table for whose rows BASE stands, or null.
  const RowTable *table_at(tree base) const;
  tree base_of(ObjectId object) const { return objects_[object]; }
  // Records that the guard may read from byte FIRST to byte LAST for SUBJECT, a pitch or an
  // Element.
  void set_range(Variable subject, const Polynomial &first, const Polynomial &last);

  const std::vector<tree> &objects() const { return objects_; }
  const std::map<Variable, Input> &inputs() const { return inputs_; }
  const std::vector<Scan> &scans() const { return scans_; }
  const std::vector<Watched> &watched() const { return watched_; }
  std::vector<tree> watched_values() const;

private:
  Variable add(Symbol symbol);
  Variable add_computed(const std::string &name, Symbol::Origin origin,
                        std::vector<Polynomial> operands);
  // An Element, after its two extremes.
  Variable add_element(tree type, const std::string &name, Symbol::Origin origin, LoopId loop);

  const Region &region_;
  Nest &nest_;
  std::vector<tree> objects_;
  std::map<Variable, Input> inputs_;
  std::vector<Scan> scans_;
  std::vector<Watched> watched_;
  std::vector<Integer> residues_; // By table: the bytes of its pointers, modulo its step.
};

Integer least_of(tree type);
Integer most_of(tree type);

} // namespace cleave
