#include "gcc/gcc.h"

#include "passes/address/flow.h"

namespace cleave {
namespace {

bool is_general(unsigned hard_regno) {
  return TEST_HARD_REG_BIT(reg_class_contents[GENERAL_REGS], hard_regno);
}

// How many general registers REGNO takes up.
int weight_of(unsigned regno) {
  if (HARD_REGISTER_NUM_P(regno))
    return is_general(regno) && !fixed_regs[regno];
  const machine_mode mode = PSEUDO_REGNO_MODE(regno);
  if (!SCALAR_INT_MODE_P(mode))
    for (unsigned other = 0; other < FIRST_PSEUDO_REGISTER; other++)
      if (!fixed_regs[other] && !is_general(other) && targetm.hard_regno_mode_ok(other, mode))
        return 0;
  return static_cast<int>(CEIL(constant_lower_bound(GET_MODE_SIZE(mode)), UNITS_PER_WORD));
}

bool sets_flags(const rtx_insn *insn) {
  const rtx set = single_set(insn);
  return set && GET_MODE_CLASS(GET_MODE(SET_DEST(set))) == MODE_CC;
}

} // namespace

AddressFlow::AddressFlow(function *fn, Budget &budget)
    : budget_(budget), spans_(last_basic_block_for_fn(fn)), frontiers_(spans_.size()),
      writes_(max_reg_num()) {
  number_points(fn);
  marks_.resize(size());
  for (bitmap_head &frontier : frontiers_)
    bitmap_initialize(&frontier, &bitmap_default_obstack);
  compute_dominance_frontiers(frontiers_.data());
  basic_block block = nullptr;
  FOR_EACH_BB_FN (block, fn)
    count_live_registers(block);
}

AddressFlow::~AddressFlow() {
  for (bitmap_head &frontier : frontiers_)
    bitmap_clear(&frontier);
  for (auto &[regno, blocks] : merges_)
    BITMAP_FREE(blocks);
}

void AddressFlow::number_points(function *fn) {
  std::vector<int> order(n_basic_blocks_for_fn(fn));
  order.resize(pre_and_rev_post_order_compute_fn(fn, nullptr, order.data(), false));
  unsigned calls = 0;
  for (const int index : order) {
    basic_block block = BASIC_BLOCK_FOR_FN(fn, index);
    spans_[index].first = size();
    rtx_insn *insn = nullptr;
    FOR_BB_INSNS (block, insn) {
      if (!NONDEBUG_INSN_P(insn))
        continue;
      df_ref write = nullptr;
      FOR_EACH_INSN_DEF (write, insn)
        if (!HARD_REGISTER_NUM_P(DF_REF_REGNO(write)))
          writes_[DF_REF_REGNO(write)].push_back(size());
      places_.push_back({insn, block, calls});
      calls += CALL_P(insn) && !SIBLING_CALL_P(insn);
    }
    spans_[index].end = size();
    places_.push_back({nullptr, block, calls});
  }
}

void AddressFlow::count_live_registers(basic_block block) {
  auto_bitmap live;
  bitmap_copy(live, df_get_live_out(block));
  int count = 0;
  unsigned regno = 0;
  bitmap_iterator iterator;
  EXECUTE_IF_SET_IN_BITMAP (live, 0, regno, iterator)
    count += weight_of(regno);

  const Span span = spans_[block->index];
  places_[span.end].live = count;
  for (Point point = span.end; point-- > span.first;) {
    df_ref ref = nullptr;
    FOR_EACH_INSN_DEF (ref, insn(point))
      if (!DF_REF_FLAGS_IS_SET(ref, DF_REF_PARTIAL | DF_REF_CONDITIONAL) &&
          bitmap_clear_bit(live, DF_REF_REGNO(ref)))
        count -= weight_of(DF_REF_REGNO(ref));
    places_[point + 1].just_set = places_[point + 1].live - count;
    FOR_EACH_INSN_USE (ref, insn(point))
      if (bitmap_set_bit(live, DF_REF_REGNO(ref)))
        count += weight_of(DF_REF_REGNO(ref));
    places_[point].live = count;
  }
}

bool AddressFlow::dominates(Point first, Point second) const {
  return first <= second && dominated_by_p(CDI_DOMINATORS, block(second), block(first));
}

// Before the jump, if there is one, and before the comparison that feeds it.
Point AddressFlow::last_insertion_point(basic_block block) const {
  const Span span = spans_[block->index];
  Point point = span.end;
  if (point > span.first && control_flow_insn_p(insn(point - 1))) {
    point--;
    if (point > span.first && sets_flags(insn(point - 1)))
      point--;
  }
  return point;
}

Point AddressFlow::common_dominator(Point first, Point second) const {
  const Point earlier = std::min(first, second);
  basic_block common = nearest_common_dominator(CDI_DOMINATORS, block(first), block(second));
  return common == block(earlier) ? earlier : last_insertion_point(common);
}

Point AddressFlow::outside_loops(Point point) const {
  basic_block outer = block(point);
  while (bb_loop_depth(outer) > 0)
    outer = get_immediate_dominator(CDI_DOMINATORS, outer);
  return outer == block(point) || outer->index == ENTRY_BLOCK ? point : last_insertion_point(outer);
}

bitmap AddressFlow::merge_blocks(unsigned regno) {
  bitmap &merges = merges_[regno];
  if (!merges) {
    auto_bitmap blocks;
    for (const Point write : writes_[regno])
      bitmap_set_bit(blocks, block(write)->index);
    merges = compute_idf(blocks, frontiers_.data());
    budget_.spend(bitmap_count_bits(merges));
  }
  return merges;
}

RegisterVersion AddressFlow::version_at(unsigned regno, Point point) {
  const std::vector<Point> &writes = writes_[regno];
  if (writes.size() == 1 && dominates(writes[0] + 1, point))
    return {writes[0] + 1, true};
  for (basic_block above = block(point);;) {
    budget_.spend();
    const Point first = spans_[above->index].first;
    const auto later = std::lower_bound(writes.begin(), writes.end(), point);
    if (later != writes.begin() && later[-1] >= first)
      return {later[-1] + 1, true};
    if (bitmap_bit_p(merge_blocks(regno), above->index))
      return {first, false};
    above = get_immediate_dominator(CDI_DOMINATORS, above);
    if (above->index == ENTRY_BLOCK)
      return {first, false};
    point = spans_[above->index].end;
  }
}

std::vector<Point> AddressFlow::live_range(Point start, const std::vector<Point> &uses) {
  std::vector<Point> range;
  std::vector<Point> pending = uses;
  current_mark_++;
  while (!pending.empty()) {
    const Point point = pending.back();
    pending.pop_back();
    if (marks_[point] == current_mark_)
      continue;
    marks_[point] = current_mark_;
    range.push_back(point);
    if (point == start)
      continue;
    if (point > spans_[block(point)->index].first) {
      pending.push_back(point - 1);
      continue;
    }
    for (unsigned i = 0; i < EDGE_COUNT(block(point)->preds); i++)
      if (const int source = EDGE_PRED(block(point), i)->src->index; source != ENTRY_BLOCK)
        pending.push_back(spans_[source].end);
  }
  budget_.spend(range.size() / 8);
  return range;
}

bool AddressFlow::follows_call(Point point) const {
  return point > 0 && calls_before(point) > calls_before(point - 1);
}

RegisterDemand AddressFlow::demand(Point point) const {
  const Place &place = places_[point];
  const int live = place.live + place.added;
  return {live, follows_call(point) ? live - place.just_set : 0};
}

void AddressFlow::forget_added_live() {
  for (Place &place : places_)
    place.added = 0;
}

RegisterDemand AddressFlow::peak_demand() const {
  RegisterDemand peak;
  for (Point point = 0; point < size(); point++)
    peak.include(demand(point));
  budget_.spend(size() / 8);
  return peak;
}

} // namespace cleave
