// The control flow of a function in RTL, as seen by one who wants to keep a value in a register:
// which definition a use reads, where a value would be live, and how many others are live there.
#pragma once

#include "gcc/gcc.h"

#include "passes/address/costs.h"
#include "math/solver.h"

namespace cleave {

// The place just before an instruction, or the end of a block. Points are numbered in reverse
// postorder, so one that dominates another is smaller. Debug instructions have none.
using Point = unsigned;

// One of the values that a register takes, as SSA form would name it.
struct RegisterVersion {
  // The first point at which the register holds the value.
  Point start;
  // Whether the instruction before START sets it; otherwise it is a merge, or has never been set.
  bool is_set;

  bool operator==(const RegisterVersion &other) const {
    return start == other.start && is_set == other.is_set;
  }
};

class AddressFlow {
public:
  // Needs dataflow information, dominators and loops, and every block to be reachable.
  AddressFlow(function *fn, Budget &budget);
  ~AddressFlow();
  AddressFlow(const AddressFlow &) = delete;
  AddressFlow &operator=(const AddressFlow &) = delete;

  Point size() const { return places_.size(); }
  // Null at the end of a block.
  rtx_insn *insn(Point point) const { return places_[point].insn; }
  basic_block block(Point point) const { return places_[point].block; }
  bool in_loop(Point point) const { return bb_loop_depth(block(point)) > 0; }
  bool dominates(Point first, Point second) const;

  // The last point before both of these at which an instruction can be inserted.
  Point common_dominator(Point first, Point second) const;

  // The last such point that dominates POINT and is in no loop.
  Point outside_loops(Point point) const;

  // How many calls come before POINT in the numbering.
  unsigned calls_before(Point point) const { return places_[point].calls_before; }
  bool makes_calls() const { return calls_before(size() - 1) > 0; }

  // The value that the pseudo register REGNO holds at POINT.
  RegisterVersion version_at(unsigned regno, Point point);

  // The points at which a value is live, if it is available from START and read at USES.
  std::vector<Point> live_range(Point start, const std::vector<Point> &uses);

  // The general registers in use at POINT. A value is across a call if it is live just after it.
  RegisterDemand demand(Point point) const;
  RegisterDemand peak_demand() const;
  void add_live(Point point, int count) { places_[point].added += count; }
  void forget_added_live();
  bool follows_call(Point point) const;

private:
  struct Place {
    rtx_insn *insn;
    basic_block block;
    unsigned calls_before;
    // General registers live here, and how many of those the instruction before has just set.
    int live = 0;
    int just_set = 0;
    // How many more the plans so far would make live.
    int added = 0;
  };

  struct Span {
    Point first = 0;
    Point end = 0;
  };

  void number_points(function *fn);
  void count_live_registers(basic_block block);
  Point last_insertion_point(basic_block block) const;
  bitmap merge_blocks(unsigned regno);

  Budget &budget_;
  std::vector<Place> places_;
  // By block index.
  std::vector<Span> spans_;
  std::vector<bitmap_head> frontiers_;
  // By register number: the points of the instructions that write it, in order.
  std::vector<std::vector<Point>> writes_;
  // By register number: the blocks at whose start its values merge. Filled on demand.
  std::map<unsigned, bitmap> merges_;
  // A point belongs to the range that live_range is building if its mark is the current one.
  std::vector<unsigned> marks_;
  unsigned current_mark_ = 0;
};

} // namespace cleave
