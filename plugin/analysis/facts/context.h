// What holds in each block of a function because of the way control reached it.
//
// The facts of a block form a chain that follows the dominator tree up to the entry. A fact is only
// a pointer into the IR, with the leaves it speaks of; it is translated when a question needs it.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/names.h"

namespace cleave::facts {

struct Fact {
  enum class Kind : std::uint8_t {
    Branch, // WAY was taken.
    Join,   // BLOCK was last entered by one of its edges, and the facts of that edge hold.
    Loop,   // BLOCK is a loop header, so the loop's invariants hold.
  };

  Kind kind;
  edge way = nullptr;
  basic_block block = nullptr;
  // A question that involves one of these may need the fact.
  Leaves leaves;
  // For a join, what its arms speak of, including the arguments of its PHIs.
  Leaves arm_leaves;
  // For a branch, that it tests one leaf against constants, which GCC's ranges follow too.
  bool is_range = false;
  // For a branch, that it compares several leaves with each other.
  bool is_relation = false;
  const Fact *outer; // The next fact up the chain, or null.
  unsigned depth;    // The length of the chain from here.

  Fact(Kind kind, const Fact *outer)
      : kind(kind), outer(outer), depth(outer ? outer->depth + 1 : 1) {}
};

// Whether WAY comes back to a block that dominates its source.
bool is_back_edge(const_edge way);
// The one edge by which the loop at HEADER is entered, or null if there are several.
edge entry_edge(basic_block header);
// Whether NAME gets its value before BLOCK is reached.
bool is_defined_above(const_tree name, basic_block block);
// The leaf that VALUE is, apart from conversions and added constants, or null.
tree plain_leaf(Names &names, tree value);

class Context {
public:
  // Walks FN once. Dominators must be up to date.
  Context(function *fn, Names &names);

  // The innermost fact that holds in BLOCK, or on WAY. Null if there is none.
  const Fact *facts_in(basic_block block) const { return innermost_[block->index]; }
  const Fact *facts_on(edge way);

private:
  void visit(basic_block block, const std::vector<bool> &visited);
  const Fact *add_join(basic_block block, const Fact *outer);
  const Fact *add_loop(basic_block header, const Fact *outer);
  Leaves with_origins(const Leaves &leaves) const;

  Names &names_;
  std::deque<Fact> facts_;
  std::vector<const Fact *> innermost_; // By block.
  // By the indices of an edge's two blocks.
  std::map<std::pair<int, int>, const Fact *> edge_facts_;
};

} // namespace cleave::facts
