// A schedule: the loops to be generated, and the order in which they run a nest's statements.
//
//   for (j = 0; j < n; j++) {           For j: 0 <= j < n, in lanes, 2 copies of 4
//     sum = 0;                            Block { Init sum }
//     for (k = 0; k < m; k++)      =>     For k: 0 <= k < m
//       sum += a[k] * b[k][j];              Block { Read sum, Load, Load, ..., Update sum }
//     c[j] = sum;                         Block { Final sum, Store }
//   }
//
// A generated loop counts through a dimension. Each step binds the counters of the source to the
// dimensions around it, so loops can be fused, shifted and skewed. Nodes never change: an edit
// makes a new tree that shares what it can with the old one.
#pragma once

#include <memory>

#include "model/nest.h"

namespace cleave {

// A dimension is numbered after the loop of the source that it began as, and is written with that
// loop's variable. So a binding that changes nothing is empty.
using DimId = Id<struct DimKind>;
using DimSet = LoopSet;

constexpr DimId dim_of(LoopId loop) { return DimId(unsigned{loop}); }
constexpr LoopId origin_of(DimId dim) { return LoopId(unsigned{dim}); }
constexpr DimSet only(DimId dim) { return only(origin_of(dim)); }
inline Variable variable_of(const Nest &nest, DimId dim) {
  return nest.loops[origin_of(dim)].counter;
}
// The dimensions that FORM mentions.
DimSet dims_in(const Nest &nest, const Affine &form);
// Where the current strip of DIM begins; of the outermost, if there are strips within strips.
inline Variable start_of(const Nest &nest, DimId dim) {
  return nest.loops[origin_of(dim)].strip_start;
}
// The dimensions whose start ROWS mention.
DimSet starts_in(const Nest &nest, const std::vector<Affine> &rows);

// One instance of a statement for each point of the dimensions around it.
struct Step {
  StatementId statement = none;
  // The counters of the source that differ from the dimensions of the same number.
  std::vector<std::pair<Variable, Affine>> binding;

  // A form over the counters, as one over the dimensions.
  Affine bound(const Affine &form) const;
  Polynomial bound(const Polynomial &form) const;
};

// The dimensions from which STEP takes the counters of LOOP and of the loops around it.
DimSet dims_behind(const Nest &nest, const Step &step, LoopId loop);
// Whether A and B bind those counters alike.
bool bind_alike(const Nest &nest, const Step &a, const Step &b, LoopId loop);

// How many neighbouring iterations of a loop run together, and how. The loops inside run once for
// the whole group.
struct Grouping {
  enum class Mode {
    Serial,    // One at a time.
    Delegated, // One at a time, counting on GCC's vectorizer.
    Unrolled,  // Each block runs for one iteration after the other: unroll-and-jam.
    Lanes,     // Each step runs for all iterations before the next step does.
  };
  // What becomes of the iterations that do not fill a group.
  enum class Remainder {
    Scalar,  // They run one at a time, in a second loop.
    Overlap, // The copies slide over each other. Lanes that coincide compute the same.
    Repeat,  // The last group begins early enough to be full, and runs some iterations again.
  };
  Mode mode = Mode::Serial;
  unsigned copies = 1;
  unsigned lanes = 1; // Iterations in each copy. Above 1, values are vectors.
  Remainder remainder = Remainder::Scalar;

  unsigned width() const { return copies * lanes; }
  bool is_jammed() const { return mode == Mode::Unrolled || mode == Mode::Lanes; }
  bool overlaps() const { return remainder == Remainder::Overlap; }
  bool repeats() const { return remainder == Remainder::Repeat; }
  // The fewest iterations that it can run without a scalar loop.
  unsigned fewest() const { return repeats() ? width() : lanes; }
};

struct Node;
using Schedule = std::shared_ptr<const Node>;

struct Node {
  enum class Kind {
    Sequence, // Runs the children in order, as the body of a For or Strip does.
    Block,    // Runs `steps`.
    For,      // Counts `dim` up through the values that keep `rows` nonnegative.
    Strip,    // Cuts that range into rising strips of at most `width`, to which all below keep.
    Split,    // Child 0 takes the instances with rows[0] >= 0, then child 1 the others.
    Choice,   // Runs child 0 if the product of `rows`, over inputs, is below `limit`; else child 1.
  };
  Kind kind = Kind::Sequence;
  std::vector<Step> steps;
  DimId dim = none;
  // A row is exact where every dimension in it is open. Elsewhere it is loose: it only trims the
  // range, by the far end of the strip of each dimension that is still to be opened.
  std::vector<Affine> rows;
  Grouping grouping;
  unsigned width = 0;
  unsigned long limit = 0;
  bool is_second_half = false; // Of the two Fors that cutting a triangle makes of one.
  std::vector<Schedule> children;

  bool is_loop() const { return kind == Kind::For || kind == Kind::Strip; }
  bool is_jammed() const { return grouping.is_jammed(); }
  // Loops within loops, this one included; 0 for straight code.
  unsigned height() const;
};

Schedule make_block(std::vector<Step> steps);
// SHAPE with other CHILDREN. Except for the two sides of a Split or Choice, sequences among them
// are spliced in, neighbouring blocks are joined, and empty ones are dropped.
Schedule with_children(const Node &shape, const std::vector<Schedule> &children);
Schedule make_sequence(const std::vector<Schedule> &children);

// The order of the source.
Schedule source_schedule(const Nest &nest);

} // namespace cleave
