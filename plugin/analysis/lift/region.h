// The control flow of a loop nest, reduced to an order of blocks and a path to each.
//
// A path is the condition under which a block runs within one iteration. Two kinds of edge are left
// out of it, because the guard will show that they are never taken: the way round an inner loop
// when the test for that is invariant, and an exit to a call that does not return or a detour to a
// sanitizer's report, which is how a check looks.
#pragma once

#include "gcc/gcc.h"

#include "analysis/lift/opaque.h"
#include "analysis/lift/places.h"
#include "analysis/lift/rings.h"
#include "gcc/blocks.h"
#include "model/nest.h"
#include "model/result.h"

namespace cleave {

using PathId = unsigned;

struct Path {
  enum class Kind {
    Always,
    Entry,  // The body of `loop`, which is reached by `parent`.
    Branch, // `parent`, and then the edge `taken`.
    Merge,  // Any of `members`, joining at `block`.
  };
  Kind kind = Kind::Always;
  PathId parent = none;
  LoopId loop = none; // For a Branch: set if `taken` is the edge that stays in this loop.
  edge taken = nullptr;
  std::vector<PathId> members;
  basic_block block = nullptr;
};

struct RegionLoop {
  class loop *loop = nullptr;
  LoopId parent = none;
  edge exit = nullptr;
  PathId entry = none; // Of kind Entry.

  location_t location() const { return gimple_location(last_statement(exit->src)); }
};

// A point of the walk at which something has to be lifted or assumed.
struct Event {
  enum class Kind {
    Enter,  // `loop` begins.
    Leave,  // `loop` tests whether to go on; `taken` is the edge on which it does.
    Branch, // `taken` is assumed, and its test is invariant.
    Check,  // `taken` is assumed in every iteration, since the other edge fails; or `call` passes.
    // The original gets past this point of `loop` only if the checks in the first run of `inner`
    // pass, or else the one just before.
    Milestone,
  };
  Kind kind;
  LoopId loop;
  edge taken;
  bool replayed = false; // The guard repeats its test for the first iteration.
  gcall *call = nullptr;
  LoopId inner = none;
  bool is_check = false; // Also set for a Branch whose other edge fails.

  gimple *statement() const {
    return call ? static_cast<gimple *>(call) : last_statement(taken->src);
  }
};

struct BlockInfo {
  unsigned position = 0; // In Region::blocks.
  LoopId loop = none;
  PathId path = none;
  // Certainly runs at least once if the tests of the events before it pass, so the guard may load
  // what it loads.
  bool reached = false;
};

// A loop that follows another, with only straight code and invariant tests between the two.
struct Sequel {
  class loop *loop = nullptr;
  std::vector<edge> way; // From the other's exit to this one's header.
};

struct Region {
  class loop *root = nullptr;
  std::vector<Sequel> sequels;     // Of the root. They are outermost in the model too.
  std::vector<basic_block> blocks; // Those that can run; each inner loop's are together.
  std::vector<RegionLoop> loops;   // Numbered as in the model.
  std::vector<OpaqueLoop> opaque;  // Directly inside the root, and not among `loops` or `blocks`.
  class loop *uncounted = nullptr; // The loop for whose exits the nest was refused, if it was.
  std::vector<Path> paths;
  std::vector<Event> events;
  std::vector<gimple *> stores;      // In all blocks of the nest, with the calls that set errno.
  std::map<int, BlockInfo> info;     // By block index.
  std::map<edge, PathId> edge_paths; // For each edge that can be taken, latches aside.
  unsigned checks = 0;
  unsigned peeled = 0; // Iterations that must have run before the model's first.
  // The root is a single loop that does nothing before its exit test, as GCC 15 leaves a loop up to
  // std::vector::size. It is read as `if (test) do body; while (test);`, with the first test in the
  // guard and the second on the values that the latch hands on.
  bool rotated = false;
  // The model holds only a prefix of the root's iterations: see prefix.h.
  bool is_prefix = false;
  std::vector<edge> stops; // The edges that are taken throughout the prefix.
  std::vector<Ring> rings;
  unsigned group = 0; // If not 0, the prefix is a multiple of this: see model/simplify/scratch.h.

  bool is_rehearsed() const { return is_prefix && root->inner && !group; }
  // Whether the model may begin after the root has, so that the root's PHIs do not start from
  // their arguments.
  bool starts_late() const { return peeled || !rings.empty(); }
  // The ring whose position NAME is, or null.
  const Ring *ring_at(const_tree name) const;
  bool contains(const_basic_block block) const;
  // The opaque loop that has BLOCK, or null.
  const OpaqueLoop *opaque_at(const_basic_block block) const;
  // `blocks`, and then those of the opaque loops.
  std::vector<basic_block> all_blocks() const;
  // Whether an opaque loop leads to BLOCK.
  bool joins_opaque(const_basic_block block) const;
  // The outermost loop whose exit ends the region.
  LoopId last_root() const;
  bool defines(tree name) const {
    return TREE_CODE(name) == SSA_NAME && contains(gimple_bb(SSA_NAME_DEF_STMT(name)));
  }
  // What is known of BLOCK, or null if it is outside, cannot run or has not been walked yet.
  const BlockInfo *find(const_basic_block block) const;
  // The state of memory when the root begins; null if nothing in it writes memory.
  tree memory_at_entry() const;
  // The loop that EXIT ends in the regular way, or none.
  LoopId loop_left_by(const_edge exit) const;
  // Those that can be taken. One stands for all the exits of an opaque loop.
  std::vector<edge> edges_into(const_basic_block block) const;
  // The only edge by which PHI's block can be entered, or null.
  edge sole_edge(const gphi *phi) const;
  // What stands for VALUE, as the root's exit test or the code after the root uses it, at the end
  // of an iteration.
  tree on_leaving(tree value) const;
};

// The test that counts LOOP's iterations: that of its last exit that is not a check, or else of
// its last. Null if no exit is tested in every iteration.
gcond *counting_test(const class loop *loop);
// Whether EXIT leads straight to a call that does not return.
bool fails(edge exit);

} // namespace cleave
