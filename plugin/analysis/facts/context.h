// What holds in each block of a function because of the way control reached it.
//
// The facts of a block form a chain that follows the dominator tree up to the entry. A fact is only
// a pointer into the IR, with the leaves it speaks of; it is translated when a question needs it.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/assumption.h"
#include "analysis/facts/names.h"
#include "analysis/facts/premises.h"

namespace cleave::facts {

struct Fact {
  enum class Kind : std::uint8_t {
    Branch, // WAY was taken.
    Join,   // BLOCK was last entered by one of its edges, and the facts of that edge hold.
    Loop,   // BLOCK is a loop header, so the loop's invariants hold.
    Passed, // STATEMENT has run. It is an assumption, or a check that stops the program.
  };

  Kind kind;
  edge way = nullptr;
  basic_block block = nullptr;
  gimple *statement = nullptr;
  Alternatives assumed; // Empty unless STATEMENT is an assumption.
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
  Context(function *fn, Names &names, const Premises &premises);

  // The innermost fact that holds just before STATEMENT, at the end of BLOCK, or on WAY. Null if
  // there is none.
  const Fact *facts_at(const gimple *statement) const;
  const Fact *facts_after(basic_block block) const { return at_end_[block->index]; }
  const Fact *facts_on(edge way);

private:
  void visit(basic_block block, const std::vector<bool> &visited);
  const Fact *add_join(basic_block block, const Fact *outer);
  const Fact *add_loop(basic_block header, const Fact *outer);
  const Fact *add_statement(gimple *statement, const Fact *outer);
  Leaves with_origins(const Leaves &leaves) const;

  Names &names_;
  Premises premises_;
  std::deque<Fact> facts_;
  std::vector<const Fact *> at_start_, at_end_; // By block.
  // For the statements at which more holds than at the start of their blocks. It is only searched.
  std::map<const gimple *, const Fact *> at_statement_;
  // By the indices of an edge's two blocks.
  std::map<std::pair<int, int>, const Fact *> edge_facts_;
};

} // namespace cleave::facts
