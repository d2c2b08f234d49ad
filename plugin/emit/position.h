// Where code generation stands in the iteration space: the loops, strips and groups that are open,
// the copy that is being generated, and the bounds and addresses that follow from them.
#pragma once

#include "emit/inputs.h"
#include "model/schedule/schedule.h"

namespace cleave {

// The values from `first` to `last`, both signed.
struct Range {
  tree first = NULL_TREE, last = NULL_TREE;
};

class Position {
public:
  // The iterations of one dimension that run together.
  struct Group {
    DimId dim = none;
    bool in_lanes = false; // Or else unrolled.
    unsigned lanes = 1;
    unsigned first_copy = 0, end_copy = 1; // Those that are being generated.
    // How far each copy is from the first, if that is not `lanes` times its number.
    std::vector<tree> offsets = {};
    unsigned copy = 0;
  };

  Position(const Nest &nest, Builder &builder, Inputs &inputs)
      : nest_(nest), builder_(builder), inputs_(inputs), values_(nest.loops.size()),
        starts_(nest.loops.size()), strips_(nest.loops.size()) {}

  // ---- Opening dimensions. Each runs BODY meanwhile.

  // DIM is FIRST + STEP * done in LOOP. If STEP is 0 it is FIRST, which may change with LOOP.
  void in_loop(Builder::Loop *loop, DimId dim, tree first, long step, const Builder::Code &body);
  void in_strip(Builder::Loop &loop, DimId dim, const Range &strip, const Builder::Code &body);
  void in_group(Group group, const Builder::Code &body);
  // Narrows the group of DIM to one copy.
  void in_one_copy(DimId dim, unsigned copy, const Builder::Code &body);
  // For code that not every iteration of the innermost loop runs.
  void conditionally(const Builder::Code &body);

  // ---- Copies.

  // Runs BODY for each copy of the groups in lanes, or of those that are unrolled.
  void for_each_copy(bool in_lanes, const Builder::Code &body);
  // The number of the current copy among those of the groups in lanes.
  unsigned lane_copy() const;
  // Tells the copies of the groups of DIMS apart, and versions of a loop with different lanes.
  std::vector<unsigned> copy_key(DimSet dims) const;
  const std::vector<Group> &groups() const { return groups_; }
  const Group *group_of(DimId dim) const;
  // The group that has several lanes, or null.
  const Group *vector_group() const;
  unsigned lanes() const { return vector_group() ? vector_group()->lanes : 1; }

  // ---- Values.

  // FORM at the first lane of the current copy of each group whose copies are at fixed distances.
  // With UNROLLED_ONLY the groups in lanes are left out.
  Polynomial in_this_copy(Polynomial form, bool unrolled_only = false) const;
  // The current copies of the other groups that FORM mentions.
  std::vector<unsigned> sliding_copies(const Polynomial &form) const;
  // What FORM gains from one lane to the next.
  Polynomial lane_step(const Polynomial &form) const;

  // These take forms that have been through in_this_copy. TYPE is unsigned.
  tree evaluate(const Polynomial &form, tree type);
  tree address(tree base, const Polynomial &offset);
  // The range of DIM within its strip for which ROWS are nonnegative.
  Range range(DimId dim, const std::vector<Affine> &rows);
  const Range &strip(DimId dim) const { return strips_[dim]; }

  // ---- The innermost generated loop.

  // Whether VALUE is available ahead of it. False if there is none.
  bool is_invariant(tree value) const;
  // Whether what is generated now runs in each of its iterations.
  bool is_unconditional() const { return has_loop() && levels_.back().conditions == 0; }
  // Returns what MAKE does ahead of it, with its dimension at its first value.
  template <typename Make> auto ahead(Make make) {
    if (!has_loop() || is_ahead_)
      return make();
    is_ahead_ = true;
    auto result = builder_.within(levels_.back().loop->preheader, make);
    is_ahead_ = false;
    return result;
  }
  // The block that follows its last iteration.
  basic_block exit() const { return levels_.back().loop->exit; }

private:
  struct Level {
    Builder::Loop *loop; // Null for straight code that stands for a loop.
    DimId dim;
    tree first;
    long step;
    unsigned conditions = 0;
    // By base, the part of an offset that is fixed in this loop less its constant, and the copies
    // that it is for: the first such constant, and the address for it.
    std::map<std::tuple<tree, Polynomial, std::vector<unsigned>>, std::pair<Integer, tree>> rows =
        {};
    std::map<Polynomial, tree> strides = {};
  };

  bool has_loop() const { return !levels_.empty() && levels_.back().loop; }
  bool is_linear() const { return has_loop() && levels_.back().step != 0; }
  void each_copy_from(std::size_t index, bool in_lanes, const Builder::Code &body);
  tree value_of(DimId dim, tree type);
  tree bound_from(const Affine &row, DimId dim);
  tree advance(tree pointer, tree bytes);
  tree address_in_row(const RowTable &table, const Polynomial &offset);

  const Nest &nest_;
  Builder &builder_;
  Inputs &inputs_;
  std::vector<tree> values_; // By dimension, for the first copy; null unless it is open.
  std::vector<tree> starts_; // By dimension: of its outermost strip.
  std::vector<Range> strips_;
  std::vector<Group> groups_;
  std::deque<Level> levels_;
  bool is_ahead_ = false;
};

} // namespace cleave
