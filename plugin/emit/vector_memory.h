// Loads and stores of lanes that are neighbours in memory.
#pragma once

#include "emit/value.h"

namespace cleave {

// The elements of one copy's lanes, side by side.
struct Contiguous {
  tree type;          // Of an element. It has a lane_vector.
  unsigned alignment; // Of each, in bits.
  bool is_reversed;   // The first lane is at the highest address.
  // A reference of some type, so many bytes above the first lane's element.
  std::function<tree(tree type, long bytes)> reference;
};

// A store that is still to be appended.
struct Write {
  tree reference, value;
};

class VectorMemory {
public:
  VectorMemory(Builder &builder, const Position &position, Values &values)
      : builder_(builder), position_(position), values_(values) {}

  Value load(const Contiguous &place);
  std::vector<Write> store(const Contiguous &place, const Value &value);

  // Loads a piece of each lane's row, as ROW gives it, and returns the columns: see turning.h.
  std::vector<Value> turned(tree type, unsigned alignment,
                            const std::function<tree(tree type, long lane)> &row);

  // Whether these can touch only the lanes in which a mask is true.
  bool can_mask(const Contiguous &place, bool is_load) const;
  Value masked_load(const Contiguous &place, const Value &mask);
  void masked_store(const Contiguous &place, const Value &value, const Value &mask);

private:
  long bytes_in_part(const Contiguous &place) const;
  tree part_type(const Contiguous &place) const;
  tree reference(const Contiguous &place, unsigned part) const;
  static tree element(const Contiguous &place, unsigned lane);
  tree permuted(tree first, tree second, const std::function<unsigned(unsigned)> &source);
  tree reversed(tree vector);
  tree filled(const Contiguous &place, tree piece);

  Builder &builder_;
  const Position &position_;
  Values &values_;
};

} // namespace cleave
