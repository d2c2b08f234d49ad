// The schedule tree: the order in which the instances of a nest's statements run.
//
//   Tile j by 1024                       for (s = 0; s < n; s += 1024) {
//     Loop j { Init t }                    for (j in strip) t[j - s] = 0;
//     Loop k { Loop j { ... } }     is     for (k ...) for (j in strip) t[j - s] += ...;
//     Loop j { Final t, Store }            for (j in strip) c[j] = t[j - s];
//                                        }
//
// Every transformation is an edit of this tree. Loops are the nest's own: the tree may repeat them
// and nest them in another order, but never fuses two. A statement without an effect may appear
// more than once.
#pragma once

#include "model/nest.h"

namespace cleave {

struct Node {
  enum class Kind {
    Sequence, // Runs the children in order, as the body of every other kind does.
    Step,     // One instance of `statement`.
    Tile,     // Cuts the range of `loop` into rising strips of at most `width`.
    Loop,     // Counts through `loop`, or through the strip if a Tile above has chosen one.
    Split,    // Child 0 takes the iterations with `condition` >= 0, then child 1 the others.
  };
  Kind kind = Kind::Sequence;
  StatementId statement = none;
  LoopId loop = none;
  unsigned width = 0;        // Of a Tile, and of an unrolled Loop.
  unsigned wanted_width = 0; // Of a Tile, if stack space were no concern.
  bool unrolled = false; // On a Tile and its Loops: each iteration of a strip is a separate copy.
  bool vector = false;   // The cost model counts on this Loop being vectorized.
  Affine condition;
  std::vector<Node> children;

  // A Loop that is one in the generated code too.
  bool iterates() const { return kind == Kind::Loop && !unrolled; }
  // Whether some node below this one becomes a loop.
  bool encloses_loop() const;
};

Node make_step(StatementId statement);
Node make_sequence(std::vector<Node> children);
Node make_loop(LoopId loop, std::vector<Node> children);
Node make_tile(LoopId loop, unsigned width, std::vector<Node> children);
Node make_split(const Affine &condition, Node first, Node second);

// The order of the source.
Node original_schedule(const Nest &nest);

// Where sinking a loop ends.
enum class Depth {
  Innermost,      // Directly around the statements: interchange.
  AboveInnermost, // Around the innermost loops: tiling.
};

// Moves LOOP inside the loops that it encloses, distributing it over whatever lies between. The
// result belongs under a Tile of that loop.
Node sink(const Node &loop, Depth depth);
// Unrolls LOOP by WIDTH and moves the copies inside the loops that it encloses.
Node unroll_and_jam(const Node &loop, unsigned width);

// A Step and the nodes above it, outermost first.
struct Leaf {
  const Node *step = nullptr;
  std::vector<const Node *> path;

  StatementId statement() const { return step->statement; }
  // The loops whose counters the first COUNT nodes of the path have fixed.
  LoopSet open_loops(std::size_t count) const;
  // The Tile of LOOP among the first COUNT nodes, or null.
  const Node *tile_of(LoopId loop, std::size_t count) const;
  // Rows that the Splits above keep nonnegative.
  std::vector<Affine> range() const;
};

// The leaves of SCHEDULE in the order of the text.
std::vector<Leaf> leaves_of(const Node &schedule);
// How many nodes the paths of A and B share.
std::size_t shared_depth(const Leaf &a, const Leaf &b);

} // namespace cleave
