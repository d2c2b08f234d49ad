// The statements of a model while they are being lifted. They are made on demand, starting from the
// stores and the values used after the nest, and put in the order of the source at the end.
#pragma once

#include "analysis/lift/lifted.h"

namespace cleave {

// Where a statement stands in the source's order.
struct Place {
  // Values of `index` around those of a block's own statements, which count from zero.
  enum : long { Inits = -3, Reads = -2, Joins = -1, Test = 1L << 30, Updates, Finals };

  LoopId loop = none;
  long block = -1; // A position in Region::blocks; -1 is before the nest.
  long index = 0;
};

// What stands behind the statements of a nest.
struct Origins {
  std::vector<Source> sources; // By Statement::source.
  std::vector<tree> types;     // By Statement::type.
};

// What operation CODE on truth values is, if it gives TYPE.
Statement::Logic logic_of(tree_code code, tree type);

class Draft {
public:
  // Adds to the statements of NEST.
  Draft(const Region &region, Nest &nest) : region_(region), nest_(nest) {}

  // Adds a statement whose value has TYPE. Among those at one place, later ones run later.
  StatementId add(Statement::Kind kind, const Place &place, tree type,
                  std::vector<StatementId> operands, Source source = {});
  // Adds operation CODE on OPERANDS.
  StatementId compute(tree_code code, const Place &place, tree type,
                      std::vector<StatementId> operands, location_t location);
  // The statement for VALUE, which the guard can compute.
  StatementId invariant(tree value);
  // Adds a load, before the nest, of what STMT loads or stores.
  StatementId load_ahead(gimple *stmt, const Access &access);

  Statement &operator[](StatementId id) { return nest_.statements[id]; }
  tree type_of(StatementId id) { return origins_.types[(*this)[id].type]; }
  Place place_in(basic_block block, long index) const;
  Place place_before(LoopId loop) const;
  Place place_after(LoopId loop) const;

  // Puts the statements in order, and numbers the accesses.
  Origins finish();

private:
  const Region &region_;
  Nest &nest_;
  Origins origins_;
  std::vector<Place> places_;
  std::vector<StatementId> invariants_;
};

} // namespace cleave
