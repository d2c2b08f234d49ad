// Appends statements, branches and counted loops to a growing piece of the CFG. It keeps the loop
// tree and the profile in step; dominators and virtual operands are repaired afterwards.
#pragma once

#include "gcc/gcc.h"

#include "emit/source_lines.h"

namespace cleave {

class Builder {
public:
  using Code = std::function<void()>;

  // BLOCK has no successor yet.
  explicit Builder(basic_block block) : block_(block) {}

  basic_block block() const { return block_; }
  void set_location(location_t location) { location_ = location; }
  // The same for work that the source asks for at LOCATION, where a debugger is to stop.
  void begin_line(location_t location);

  void append(gimple *stmt);
  // These simplify, and so may return a constant or an operand.
  tree build(tree_code code, tree type, tree operand);
  tree build(tree_code code, tree type, tree first, tree second);
  tree convert(tree type, tree value);
  // These do not. VALUE may be any valid right-hand side.
  tree copy(tree type, tree value);
  // A copy of the SSA name VALUE that no later pass can see through.
  tree opaque(tree value);
  tree assign(tree_code code, tree type, tree first, tree second = NULL_TREE,
              tree third = NULL_TREE);

  // Returns what MAKE does, which appends straight-line code to the end of BLOCK instead.
  template <typename Make> auto within(basic_block block, Make make) {
    std::swap(block_, block);
    auto result = make();
    block_ = block;
    return result;
  }

  // Goes on in a new block, so that the current one can still be appended to.
  void start_block();
  // Goes on in a new block if LEFT CODE RIGHT, and otherwise jumps to OTHER by the returned edge.
  edge proceed_if(tree_code code, tree left, tree right, profile_probability likelihood,
                  basic_block other);
  basic_block new_block() const;
  // Goes on in BLOCK, once the current one has its successors.
  void go_on_in(basic_block block) { block_ = block; }
  // Falls through to JOIN, by the returned edge, and goes on there.
  edge join(basic_block join);

  struct Test {
    tree_code code;
    tree left, right;
    profile_probability likelihood;
  };
  // if (TEST) THEN else OTHERWISE. Returns the edges on which the two sides meet.
  std::pair<edge, edge> branch(const Test &test, const Code &then, const Code &otherwise = {});

  // for (done = 0; done != count; done += step), if the signed COUNT is positive.
  struct Loop {
    class loop *loop = nullptr;
    basic_block preheader = nullptr, exit = nullptr; // These run only if the body does.
    basic_block after = nullptr;
    tree done = NULL_TREE,
         count = NULL_TREE; // Unsigned, so that no later pass reasons from overflow.
    double trips = 0;       // As the profile is to show.
    std::vector<std::pair<tree, tree>> narrow; // Copies of `done`, by type.
  };
  Loop begin_loop(tree count, double trips);
  // LOOP's `done` in the unsigned TYPE, as a counter of its own so that vectors of it stay narrow.
  // Its step must be 1.
  tree counter_as(Loop &loop, tree type);
  void end_loop(const Loop &loop, tree step);

  // Names the innermost branch or loop that is being generated. What has been computed in it can be
  // used again while it is open.
  unsigned scope() const { return scopes_.back(); }
  bool is_open(unsigned scope) const { return std::count(scopes_.begin(), scopes_.end(), scope); }

private:
  void flush(gimple_seq sequence);
  void in_scope(const Code &code);

  basic_block block_;
  location_t location_ = UNKNOWN_LOCATION;
  SourceLines lines_;
  std::vector<unsigned> scopes_{0};
  unsigned scope_count_ = 1;
};

// Values that have been computed, for as long as they dominate the builder's block.
template <typename Key, typename T> class Memo {
public:
  explicit Memo(const Builder &builder) : builder_(builder) {}

  template <typename Make> T get(const Key &key, Make make) {
    if (const auto found = known_.find(key);
        found != known_.end() && builder_.is_open(found->second.first))
      return found->second.second;
    T made = make();
    known_[key] = {builder_.scope(), made};
    return made;
  }

private:
  const Builder &builder_;
  std::map<Key, std::pair<unsigned, T>> known_;
};

} // namespace cleave
