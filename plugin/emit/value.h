// The value of a statement in one copy of a group: one scalar for all of its lanes, a scalar for
// each, or vectors. `Values` takes a value from any of these forms to any other.
//
// Vectors all have the target's size, so wide elements take several. Where the lanes do not fill
// one, they are repeated until they do, so that no operation meets an operand that the source's
// does not.
#pragma once

#include "emit/position.h"

namespace cleave {

struct Value {
  enum class Form { Uniform, Scalars, Vectors };
  Form form = Form::Uniform;
  tree type = NULL_TREE; // Of one lane. Null if the statement gives no value.
  std::vector<tree> trees = {};
  unsigned mask_bytes = 0; // A truth value's vectors are the masks for elements of this size.

  static Value uniform(tree type, tree scalar) { return {Form::Uniform, type, {scalar}}; }
  bool is_uniform() const { return form == Form::Uniform; }
};

// The kinds of vector code that have been generated, by their ids in the table of remarks.
using VectorKinds = std::set<std::string_view>;

class Values {
public:
  Values(Builder &builder, Position &position)
      : builder_(builder), position_(position), vectors_(builder), lanes_(builder) {}

  tree lane(const Value &value, unsigned index);
  // Whether the truth value VALUE holds in some lane.
  tree any(const Value &value);
  // VALUE is not a truth value, and has a lane_vector.
  std::vector<tree> vectors(const Value &value);
  // VALUE is a truth value, and the target has_masks for BYTES.
  std::vector<tree> masks(const Value &value, unsigned bytes);
  // PARTS with each element converted from FROM to TO, for which there is a conversion_route.
  std::vector<tree> converted(std::vector<tree> parts, tree from, tree to);
  // Tells that VECTOR only repeats PIECE, which holds all the lanes.
  void note_piece(tree vector, tree piece) { pieces_[vector] = piece; }

  // How many vectors hold the lanes of elements of TYPE.
  unsigned part_count(tree type) const;
  // Whether they take the lanes in turn, rather than each a run of them.
  bool is_interleaved(tree type) const;
  // The lane that element INDEX of vector PART holds.
  unsigned lane_at(tree vector, unsigned part, unsigned index) const;
  tree splat(tree vector, tree scalar);

  // The value that MAKE gives for each lane in turn.
  Value by_lane(tree type, const std::function<tree(unsigned)> &make);
  // The values that MAKE gives if the scalar CONDITION is true, and otherwise zeros.
  std::vector<Value> only_if(tree condition, double likelihood,
                             const std::function<std::vector<Value>()> &make);

  void note(std::string_view kind) { kinds_.insert(kind); }
  const VectorKinds &kinds() const { return kinds_; }

private:
  tree constructed(tree vector, const std::vector<tree> &scalars, unsigned part);
  std::vector<tree> resized_by_shifts(const std::vector<tree> &parts, tree to);
  tree widened_at_once(tree part, tree from, tree to);
  std::vector<tree> as_integers(const Value &value);

  Builder &builder_;
  Position &position_;
  Memo<std::pair<std::vector<tree>, tree>, std::vector<tree>>
      vectors_; // By trees, and vector type.
  Memo<std::pair<tree, unsigned>, tree> lanes_;
  std::map<tree, tree> pieces_;
  VectorKinds kinds_;
};

// A variable that holds a value for all lanes. SSA form is made of it afterwards.
class Cell {
public:
  // Without HAS_LANES, it holds only uniform values.
  Cell(tree type, bool has_lanes, const Position &position, const Values &values);

  Value read(Builder &builder) const;
  void write(const Value &value, Builder &builder, Values &values) const;

private:
  Value variables_;
};

} // namespace cleave
