#include "model/schedule/liberties.h"

#include <algorithm>

#include "model/domain.h"
#include "model/schedule/order.h"

namespace cleave {
namespace {

// The memory accesses of one innermost loop.
class Body {
public:
  Body(const Nest &nest, std::size_t depth, SolverLimit &limit)
      : nest_(nest), depth_(depth), limit_(limit) {}

  void add(const Leaf &leaf) { accesses_.push_back(&leaf); }
  const Node *node() const { return accesses_[0]->path[depth_]; }

  void grant(Liberties &liberties) const {
    std::vector<const Leaf *> staying;
    for (const Leaf *leaf : accesses_)
      if (hoistable(*leaf))
        liberties.hoisted.insert(leaf->step);
      else
        staying.push_back(leaf);
    if (!node()->vector) {
      for (const Leaf *leaf : staying)
        if (const Leaf *store = writer_one_iteration_back(*leaf))
          liberties.forwarded[leaf->step] = store->step;
      return;
    }
    for (const Leaf *a : staying)
      for (const Leaf *b : staying)
        if (!allow_lock_step(*a, *b))
          return;
    liberties.lock_step.insert(node());
  }

private:
  const Statement &statement(const Leaf &leaf) const { return nest_.statements[leaf.statement()]; }

  bool conflict(const Leaf &a, const Leaf &b) const {
    return nest_.may_conflict(a.statement(), b.statement()) ||
           nest_.may_conflict(b.statement(), a.statement());
  }

  // The meetings of A and B within one run of the loop.
  System meetings_within(const Leaf &a, const Leaf &b) const {
    System system = meetings(nest_, a, b);
    for (std::size_t i = 0; i < depth_; i++)
      if (a.path[i]->kind == Node::Kind::Loop)
        system.require_zero(distance_in(nest_, a.path[i]->loop));
    return system;
  }

  bool hoistable(const Leaf &load) const {
    const Statement &read = statement(load);
    if (read.kind != Statement::Kind::Load || read.predicate != none ||
        nest_.stride(read.access, node()->loop) != Integer(0))
      return false;
    return std::all_of(accesses_.begin(), accesses_.end(), [&](const Leaf *other) {
      return !conflict(load, *other) || proved_empty(meetings_within(load, *other), limit_);
    });
  }

  // The only store of the loop that can touch what LOAD reads, if it does so one iteration earlier
  // and both run in every iteration.
  const Leaf *writer_one_iteration_back(const Leaf &load) const {
    const auto plain = [&](const Leaf &leaf) {
      return statement(leaf).predicate == none && leaf.path.size() == depth_ + 1 &&
             !statement(leaf).access.subscripts.empty();
    };
    if (statement(load).kind != Statement::Kind::Load || !plain(load))
      return nullptr;
    const Leaf *writer = nullptr;
    for (const Leaf *other : accesses_) {
      if (!conflict(load, *other) || proved_empty(meetings_within(load, *other), limit_))
        continue;
      if (writer)
        return nullptr;
      writer = other;
    }
    if (!writer || writer < &load || !plain(*writer) ||
        statement(*writer).type != statement(load).type)
      return nullptr;
    const Access &read = statement(load).access;
    const Access &written = statement(*writer).access;
    const std::optional<Integer> stride = nest_.stride(read, node()->loop);
    return stride && abs(*stride) >= read.size && read.object == written.object &&
                   written.offset == read.offset + Polynomial(*stride)
               ? writer
               : nullptr;
  }

  bool contiguous(const Leaf &leaf) const {
    const Access &access = statement(leaf).access;
    const std::optional<Integer> stride = nest_.stride(access, node()->loop);
    return stride && abs(*stride) == access.size;
  }

  // The vectorizer keeps contiguous accesses in the order of the text, so a dependence from one to
  // a later one survives. It regroups other accesses, and is trusted to notice only that two have
  // the same address.
  bool allow_lock_step(const Leaf &a, const Leaf &b) const {
    if (!conflict(a, b))
      return true;
    const bool unrolled = a.path.size() > depth_ + 1 || b.path.size() > depth_ + 1;
    const bool in_order = contiguous(a) && contiguous(b);
    if (in_order && !unrolled && &a < &b)
      return true;
    const Access &first = statement(a).access;
    const Access &second = statement(b).access;
    const bool same_address = first.affine() && first.object == second.object &&
                              first.offset == second.offset && !unrolled;
    System pairs = meetings_within(a, b);
    pairs.require_nonnegative(distance_in(nest_, node()->loop) -
                              Affine(in_order || same_address ? 1 : 0));
    return proved_empty(pairs, limit_);
  }

  const Nest &nest_;
  std::size_t depth_; // Of the loop in each leaf's path.
  SolverLimit &limit_;
  std::vector<const Leaf *> accesses_;
};

} // namespace

std::optional<std::size_t> innermost_loop(const Leaf &leaf) {
  for (std::size_t i = leaf.path.size(); i-- > 0;)
    if (leaf.path[i]->iterates())
      return leaf.path[i]->encloses_loop() ? std::nullopt : std::optional(i);
  return std::nullopt;
}

Liberties find_liberties(const Nest &nest, const Storage &storage, SolverLimit &limit) {
  std::vector<Body> bodies;
  for (const Leaf &leaf : storage.leaves) {
    const std::optional<std::size_t> depth = innermost_loop(leaf);
    if (!depth || !nest.statements[leaf.statement()].accesses_memory())
      continue;
    if (bodies.empty() || bodies.back().node() != leaf.path[*depth])
      bodies.emplace_back(nest, *depth, limit);
    bodies.back().add(leaf);
  }
  Liberties liberties;
  for (const Body &body : bodies)
    body.grant(liberties);
  return liberties;
}

} // namespace cleave
