#include "emit/row_tests.h"

namespace cleave {
namespace {

// Comparing two rows costs about as much as this many iterations gain.
constexpr unsigned iterations_for_a_pair = 4;

} // namespace

void RowTests::require(tree_code code, tree left, tree right) {
  builder_.proceed_if(code, left, right, profile_probability::always(), fallback_);
}

// Sums and differences of a few such lengths cannot wrap.
void RowTests::require_small(tree bytes) {
  require(LE_EXPR, bytes, constant(sizetype, Integer::power_of_two(TYPE_PRECISION(sizetype) - 4)));
}

// Two values of which the first is no less than the second if the ranges share no byte.
std::pair<tree, tree> RowTests::disjointness(tree a, tree a_length, tree b, tree b_length) {
  tree b_last = subtract(b_length, size_one_node);
  return {add(subtract(b, a), b_last), add(a_length, b_last)};
}

void RowTests::require_disjoint(tree a, tree a_length, tree b, tree b_length) {
  const auto [distance, room] = disjointness(a, a_length, b, b_length);
  require(GE_EXPR, distance, room);
}

tree RowTests::row_at(const RowTable &table, tree offset) {
  tree place = builder_.build(POINTER_PLUS_EXPR, ptr_type_node,
                              inputs_.address_of(lifted_.objects[table.pointers]), offset);
  return builder_.convert(sizetype, inputs_.row_pointer(table, place));
}

tree RowTests::start_of(const Survey &table, tree offset, const Bytes &bytes) {
  return add(row_at(*table.table, offset), bytes.start);
}

const RowTests::Survey &RowTests::survey(ObjectId rows) {
  const auto [entry, fresh] = surveys_.try_emplace(rows);
  Survey &it = entry->second;
  if (!fresh)
    return it;
  it.table = lifted_.nest.table_of(rows);
  it.first = builder_.convert(sizetype, inputs_.extreme(MIN_EXPR, it.table->firsts));
  it.last = builder_.convert(sizetype, inputs_.extreme(MAX_EXPR, it.table->lasts));
  it.step = constant(sizetype, it.table->step);
  require(LE_EXPR, as_signed(it.first), as_signed(it.last));

  tree first_row = row_at(*it.table, it.first);
  const Register previous(builder_, first_row);
  const Register lowest(builder_, first_row);
  const Register highest(builder_, first_row);
  const Register least_gap(builder_, TYPE_MAX_VALUE(ssizetype));
  const Register greatest_gap(builder_, TYPE_MIN_VALUE(ssizetype));
  for_each_offset(builder_, add(it.first, it.step), it.last, it.step,
                  [&](tree offset, basic_block) {
                    tree row = row_at(*it.table, offset);
                    tree gap = as_signed(subtract(row, previous.get()));
                    previous.set(row);
                    lowest.combine(MIN_EXPR, row);
                    highest.combine(MAX_EXPR, row);
                    least_gap.combine(MIN_EXPR, gap);
                    greatest_gap.combine(MAX_EXPR, gap);
                  });
  it.lowest = lowest.get();
  it.spread = subtract(highest.get(), it.lowest);
  it.least_gap = least_gap.get();
  it.greatest_gap = greatest_gap.get();
  require_small(it.spread);
  return it;
}

tree RowTests::row_count(const Survey &table) {
  return builder_.build(RSHIFT_EXPR, sizetype, subtract(table.last, table.first),
                        size_int(tree_floor_log2(table.step)));
}

// The product may wrap, which could only make the guard slow.
void RowTests::require_affordable(tree rows, tree others, tree effort) {
  tree pairs = builder_.build(MULT_EXPR, sizetype, rows, others);
  require(LE_EXPR, builder_.build(MULT_EXPR, sizetype, pairs, size_int(iterations_for_a_pair)),
          effort);
}

// Runs BODY with the offset of each row that does not lie beyond all those before it.
void RowTests::for_each_stray(const Survey &table, tree length,
                              const std::function<void(tree)> &body) {
  const Register end(builder_, size_zero_node);
  for_each_offset(builder_, table.first, table.last, table.step, [&](tree offset, basic_block) {
    tree start = subtract(row_at(*table.table, offset), table.lowest);
    unless(builder_, GE_EXPR, start, end.get(), [&] { body(offset); });
    end.combine(MAX_EXPR, add(start, length));
  });
}

void RowTests::require_distinct(const Bytes &rows, tree effort) {
  const Survey &table = survey(rows.object);
  require_small(rows.length);
  // The least step up if they rise, and the least step down if they fall.
  tree fall = subtract(size_zero_node, builder_.convert(sizetype, table.greatest_gap));
  tree margin = builder_.build(MAX_EXPR, ssizetype, table.least_gap, as_signed(fall));
  unless(builder_, GE_EXPR, margin, as_signed(rows.length), [&] {
    const Register strays(builder_, size_zero_node);
    for_each_stray(table, rows.length, [&](tree) { strays.combine(PLUS_EXPR, size_one_node); });
    require_affordable(strays.get(), row_count(table), effort);
    for_each_stray(table, rows.length, [&](tree outer) {
      tree one = row_at(*table.table, outer);
      for_each_offset(builder_, table.first, subtract(outer, table.step), table.step,
                      [&](tree inner, basic_block) {
                        require_disjoint(one, rows.length, row_at(*table.table, inner),
                                         rows.length);
                      });
    });
  });
}

void RowTests::require_pointer(ObjectId rows, tree offset, tree address) {
  require(EQ_EXPR, row_at(*lifted_.nest.table_of(rows), offset), address);
}

void RowTests::require_apart(const Bytes &a, const Bytes &b, tree effort) {
  if (!lifted_.nest.table_of(a.object))
    return require_apart(b, a, effort);
  require_small(a.length);
  require_small(b.length);
  const Survey &table = survey(a.object);
  const Survey *other = lifted_.nest.table_of(b.object) ? &survey(b.object) : nullptr;
  tree b_start =
      add(other ? other->lowest
                : builder_.convert(sizetype, inputs_.address_of(lifted_.objects[b.object])),
          b.start);
  const auto [distance, room] =
      disjointness(add(table.lowest, a.start), add(table.spread, a.length), b_start,
                   other ? add(other->spread, b.length) : b.length);
  unless(builder_, GE_EXPR, distance, room, [&] {
    if (other)
      return compare_tables(a, b, effort);
    for_each_offset(builder_, table.first, table.last, table.step, [&](tree offset, basic_block) {
      require_disjoint(start_of(table, offset, a), a.length, b_start, b.length);
    });
  });
}

// The hulls overlap, so the difference of any two addresses has its true sign. If both tables rise,
// a row of B that lies beyond one of A ends the search, and one that lies before it is done with.
void RowTests::compare_tables(const Bytes &a, const Bytes &b, tree effort) {
  const Survey &first = survey(a.object);
  const Survey &second = survey(b.object);
  tree least_gap = builder_.build(MIN_EXPR, ssizetype, first.least_gap, second.least_gap);
  unless(builder_, GE_EXPR, least_gap, ssize_int(0),
         [&] { require_affordable(row_count(first), row_count(second), effort); });
  const Register from(builder_, second.first);
  for_each_offset(builder_, first.first, first.last, first.step, [&](tree outer, basic_block) {
    tree one = start_of(first, outer, a);
    for_each_offset(builder_, from.get(), second.last, second.step,
                    [&](tree inner, basic_block after) {
                      tree other = start_of(second, inner, b);
                      require_disjoint(one, a.length, other, b.length);
                      unless(builder_, LT_EXPR, least_gap, ssize_int(0), [&] {
                        builder_.proceed_if(LT_EXPR, as_signed(subtract(other, one)), ssize_int(0),
                                            profile_probability::even(), after);
                        from.set(add(inner, second.step));
                      });
                    });
  });
}

} // namespace cleave
