#include "model/simplify/speculate.h"

#include <algorithm>

#include "model/domain.h"

namespace cleave {
namespace {

class Speculator {
public:
  Speculator(Nest &nest, Assumptions &assumptions) : nest_(nest), assumptions_(assumptions) {}

  void run() {
    for (const StatementId id : nest_.statement_ids()) {
      Statement &load = nest_.statements[id];
      if (load.kind != Statement::Kind::Load || load.predicate == none || !load.access.affine() ||
          nest_.table_of(load.access.object) || may_be_written(id))
        continue;
      const std::optional<Polynomial> diagonal = diagonal_left_out(nest_, load.predicate);
      const std::vector<LoopId> chain = nest_.chain(load.loop);
      if (diagonal && std::any_of(chain.begin(), chain.end(), [&](LoopId loop) {
            return is_read_elsewhere(load, *diagonal, loop);
          })) {
        load.predicate = none;
        load.work.frequency = 1;
      }
    }
  }

private:
  bool may_be_written(StatementId load) const {
    const IdRange<StatementId> all = nest_.statement_ids();
    return std::any_of(all.begin(), all.end(), [&](StatementId other) {
      return nest_.may_conflict(other, load) || nest_.may_conflict(load, other);
    });
  }

  // Whether the original loads what LOAD would in the iteration of LOOP where DIAGONAL is zero.
  bool is_read_elsewhere(const Statement &load, const Polynomial &diagonal, LoopId loop) {
    const Variable counter = nest_.loops[loop].counter;
    const Polynomial factor = diagonal.coefficient(counter);
    if (factor != Polynomial(1) && factor != Polynomial(-1))
      return false;
    if (!load.access.offset.mentions(counter))
      return has_another_iteration(loop, load.loop);
    const Polynomial there =
        load.access.offset.substituted(counter, -(diagonal.substituted(counter, 0) * factor));
    const LoopSet around = nest_.chain_set(nest_.loops[loop].parent);
    return std::any_of(nest_.statements.begin(), nest_.statements.end(), [&](const Statement &it) {
      return it.kind == Statement::Kind::Load && it.predicate == none && it.loop != none &&
             (around & only(it.loop)) && it.access.object == load.access.object &&
             it.access.offset == there && it.access.size == load.access.size;
    });
  }

  // Makes LOOP have a second iteration, in which the loops down to INNER have the same ranges.
  bool has_another_iteration(LoopId loop, LoopId inner) {
    for (const LoopId id : nest_.chain(inner)) {
      const Loop &it = nest_.loops[id];
      if (!it.limits.empty() ||
          ((nest_.loops_in(it.lower) | nest_.loops_in(it.upper)) & only(loop)))
        return false;
    }
    const Loop &it = nest_.loops[loop];
    return assumptions_.require(nest_.expand(it.upper - it.lower) - Polynomial(1),
                                Where{it.parent, 0, {}});
  }

  Nest &nest_;
  Assumptions &assumptions_;
};

} // namespace

void speculate_loads(Nest &nest, Assumptions &assumptions) { Speculator(nest, assumptions).run(); }

} // namespace cleave
