#include "analysis/lift/fixed_rows.h"

#include "analysis/lift/alias.h"
#include "analysis/lift/effects.h"

namespace cleave {
namespace {

class RowJoiner {
public:
  RowJoiner(Nest &nest, Symbols &symbols, Forms &forms, Conditions &conditions)
      : nest_(nest), symbols_(symbols), forms_(forms), conditions_(conditions) {}

  void join(ObjectId object) {
    tree pointer = symbols_.base_of(object);
    gimple *load = TREE_CODE(pointer) == SSA_NAME ? SSA_NAME_DEF_STMT(pointer) : nullptr;
    if (!load || !is_access(load) || nest_.table_of(object))
      return;
    const MaybeForm place = forms_.address(reference_of(load), gimple_bb(load));
    if (!place || !forms_.is_plain(*place) || nest_.loops_in(place->value))
      return;
    const auto table = std::find_if(nest_.tables.begin(), nest_.tables.end(), [&](const auto &it) {
      return symbols_.base_of(it.pointers) == place->base && symbols_.has_slot(it, place->value) &&
             may_visit(it, place->value);
    });
    if (table == nest_.tables.end() || !conditions_.meet(place->needs, true))
      return;
    conditions_.require_row(*table, load, *place, object);
    for (Statement &statement : nest_.statements)
      if (Access &access = statement.access; access.object == object) {
        access.object = table->rows;
        access.offset += Polynomial::variable(table->pitch) * place->value;
      }
  }

private:
  // Whether the nest may go through the pointer at byte PLACE of TABLE. The original then reads the
  // table, which shows that it is still there for the guard to read.
  bool may_visit(const RowTable &table, const Polynomial &place) {
    return std::any_of(nest_.statements.begin(), nest_.statements.end(), [&](const Statement &it) {
      if (it.access.object != table.rows)
        return false;
      const Polynomial gap = it.access.offset.coefficient(table.pitch) - place;
      const Where here{it.loop, 0, {}};
      return !conditions_.proves(gap - Polynomial(1), here) &&
             !conditions_.proves(-gap - Polynomial(1), here);
    });
  }

  Nest &nest_;
  Symbols &symbols_;
  Forms &forms_;
  Conditions &conditions_;
};

} // namespace

void join_fixed_rows(Nest &nest, Symbols &symbols, Forms &forms, Conditions &conditions) {
  if (nest.tables.empty())
    return;
  std::set<ObjectId> objects;
  for (const Statement &statement : nest.statements)
    if (statement.access.affine())
      objects.insert(statement.access.object);
  for (const ObjectId object : objects)
    RowJoiner(nest, symbols, forms, conditions).join(object);
}

} // namespace cleave
