// The terms of a guard that loop over tables of pointers to rows.
//
// One pass over a table finds its hull and whether its rows rise or fall, which is how one block of
// memory or a fresh heap gives them. That settles most terms. The rest compare rows with rows: in
// one merge if both tables rise, and otherwise each with each, if the nest is long enough to repay
// that. Within one table only the rows that are out of order need it, which are few where `malloc`
// has filled a gap now and then.
#pragma once

#include "emit/guard_loops.h"
#include "emit/inputs.h"

namespace cleave {

class RowTests {
public:
  // The bytes that a nest touches, from the start of an object or of each of its rows.
  struct Bytes {
    ObjectId object;
    tree start, length; // In sizetype.
  };

  // A test that fails jumps to FALLBACK.
  RowTests(const Lifted &lifted, Builder &builder, Inputs &inputs, basic_block fallback)
      : lifted_(lifted), builder_(builder), inputs_(inputs), fallback_(fallback) {}

  // EFFORT is the number of the nest's iterations.
  void require_distinct(const Bytes &rows, tree effort);
  // The pointer at byte OFFSET of the table of ROWS must be ADDRESS.
  void require_pointer(ObjectId rows, tree offset, tree address);
  // At least one of A and B is a table's.
  void require_apart(const Bytes &a, const Bytes &b, tree effort);

private:
  struct Survey {
    const RowTable *table;
    tree first, last, step;       // The bytes of its pointers.
    tree lowest, spread;          // Of the addresses in them.
    tree least_gap, greatest_gap; // From one to the next, signed.
  };

  const Survey &survey(ObjectId rows);
  tree row_at(const RowTable &table, tree offset);
  tree start_of(const Survey &table, tree offset, const Bytes &bytes);
  void require(tree_code code, tree left, tree right);
  void require_small(tree bytes);
  tree row_count(const Survey &table);
  void require_affordable(tree rows, tree others, tree effort);
  void for_each_stray(const Survey &table, tree length, const std::function<void(tree)> &body);
  void require_disjoint(tree a, tree a_length, tree b, tree b_length);
  std::pair<tree, tree> disjointness(tree a, tree a_length, tree b, tree b_length);
  void compare_tables(const Bytes &a, const Bytes &b, tree effort);
  tree add(tree a, tree b) { return builder_.build(PLUS_EXPR, sizetype, a, b); }
  tree subtract(tree a, tree b) { return builder_.build(MINUS_EXPR, sizetype, a, b); }
  tree as_signed(tree value) { return builder_.convert(ssizetype, value); }

  const Lifted &lifted_;
  Builder &builder_;
  Inputs &inputs_;
  basic_block fallback_;
  std::map<ObjectId, Survey> surveys_;
};

} // namespace cleave
