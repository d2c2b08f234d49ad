#include "model/plan/search.h"

#include <algorithm>
#include <cmath>

#include "model/plan/cost.h"

namespace cleave {
namespace {

// An edit must save this share of the cycles, and as much again for each doubling of the code.
constexpr double least_saving = 0.04;
// The generated nest may have this many times the statements of the original, and a few more.
constexpr unsigned long most_growth = 12;
constexpr unsigned long free_statements = 100;
constexpr unsigned narrowest_strip = 32;

void widen_strips(Node &node) {
  if (node.kind == Node::Kind::Tile)
    node.width = node.wanted_width;
  std::for_each(node.children.begin(), node.children.end(), widen_strips);
}

Node *widest_strip(Node &node) {
  Node *widest = node.kind == Node::Kind::Tile && node.width > narrowest_strip ? &node : nullptr;
  for (Node &child : node.children)
    if (Node *below = widest_strip(child); below && (!widest || below->width > widest->width))
      widest = below;
  return widest;
}

// Whether the copies of each unrolled loop can share the bounds of the loops around them.
bool copies_share_bounds(const Context &context, const Leaf &leaf) {
  const Nest &nest = context.nest;
  for (std::size_t i = 0; i < leaf.path.size(); i++) {
    const Node &tile = *leaf.path[i];
    if (tile.kind != Node::Kind::Tile || !tile.unrolled)
      continue;
    if (context.trips[tile.loop] < tile.width)
      return false;
    for (const LoopId id : nest.chain(nest.statements[leaf.statement()].loop))
      for (const Affine *bound : {&nest.loops[id].lower, &nest.loops[id].upper}) {
        const LoopSet tied = (nest.loops_in(*bound) | only(id)) & ~leaf.open_loops(i);
        if ((tied & only(tile.loop)) && tied != only(tile.loop))
          return false;
      }
  }
  return true;
}

} // namespace

Search::Search(const Context &context, unsigned long stack_bytes, bool eager)
    : context_(context), stack_bytes_(stack_bytes), eager_(eager),
      schedule_(original_schedule(context.nest)),
      most_statements_(most_growth * context.nest.statements.size() + free_statements) {}

double Search::price() {
  widen_strips(schedule_);
  const std::optional<Storage> storage = assign_storage(context_.nest, schedule_);
  size_ = storage ? estimate_size(*storage) : 1;
  if (!storage || size_ > most_statements_)
    return impossible;
  if (const Dependence *broken = broken_dependence(context_, *storage)) {
    obstacle_ = obstacle_ ? obstacle_ : broken;
    return impossible;
  }
  const std::vector<Leaf> &leaves = storage->leaves;
  for (std::size_t i = 0; i < leaves.size(); i++)
    if ((i == 0 || leaves[i].path != leaves[i - 1].path) &&
        !copies_share_bounds(context_, leaves[i]))
      return impossible;
  while (storage->stack_bytes() > stack_bytes_) {
    Node *tile = widest_strip(schedule_);
    if (!tile) {
      lacked_stack_ = true;
      return impossible;
    }
    tile->width /= 2;
  }
  return estimate_cycles(context_, schedule_, *storage, true);
}

bool Search::attempt(Node &place, Node candidate, const std::function<void()> &refine) {
  const double before = price();
  const auto size_before = static_cast<double>(size_);
  std::swap(place, candidate);
  double after = price();
  if (after != impossible && refine) {
    refine();
    after = price();
  }
  const double growth = static_cast<double>(size_) / size_before;
  const double demanded = least_saving * (1 + std::max(0.0, std::log2(growth)));
  if (after != impossible && (eager_ || after < before * (1 - demanded)))
    return true;
  rejected_ = std::min(rejected_, after);
  std::swap(place, candidate);
  return false;
}

void Search::forget_attempts() {
  obstacle_ = nullptr;
  rejected_ = impossible;
}

} // namespace cleave
