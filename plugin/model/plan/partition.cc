#include "model/plan/partition.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <set>

#include "model/plan/vectorizer.h"

namespace cleave {
namespace {

using Kind = Statement::Kind;
using Stages = Partitions::Stages;

// The stage in use before (SIDE -1) or after (SIDE 1) STAGE, or none.
unsigned beside(const Stages &stages, unsigned stage, int side) {
  unsigned nearest = none;
  for (const unsigned other : stages)
    if (side > 0 ? other > stage && other < nearest
                 : other < stage && (nearest == none || other > nearest))
      nearest = other;
  return nearest;
}

} // namespace

Partitions::Partitions(const Context &context, const Layout &layout, NodeId loop)
    : context_(context), nest_(context.view()), steps_(layout.node(loop).children[0]->steps),
      dim_(layout.node(loop).dim), components_(find_components(context, layout, loop, true)),
      item_of_(nest_.statements.size(), none), used_outside_(steps_.size()) {
  for (unsigned item = 0; item < steps_.size(); item++)
    item_of_[id_of(item)] = item;
  for (const StatementId user : nest_.statement_ids())
    for (const StatementId input : nest_.statements[user].inputs())
      if (item_of_[user] == none && item_of_[input] != none)
        used_outside_[item_of_[input]] = true;
  for (unsigned component = 0; component < components_.members.size(); component++)
    vector_.push_back(can_vectorize(component));
}

bool Partitions::can_vectorize(unsigned component) const {
  for (const unsigned item : components_.members[component]) {
    const Statement &it = statement(item);
    const bool in_own_lanes = it.work.in_lanes && it.kind == Kind::Compute;
    if (!in_own_lanes && !has_vector_form(context_, id_of(item), dim_))
      return false;
  }
  return std::none_of(components_.inside.begin(), components_.inside.end(), [&](const auto &edge) {
    const Dependence *it = edge.dependence;
    return edge.from == component && it && (it->less & only(dim_)) &&
           (it->through_memory() || !is_reduction(nest_, it->source));
  });
}

// Whether EDGE hands a value to a later iteration, which one vector loop cannot do, or only with a
// stall.
bool Partitions::hands_on(const Components::Edge &edge) const {
  return edge.dependence && edge.dependence->kind == Dependence::Kind::Flow &&
         (edge.dependence->less & only(dim_));
}

Stages Partitions::alternating() const {
  Stages stages(vector_.size());
  for (unsigned component = 0; component < stages.size(); component++) {
    unsigned &stage = stages[component];
    for (const Components::Edge &edge : components_.edges)
      if (edge.to == component)
        stage = std::max(stage, stages[edge.from] + (vector_[component] && hands_on(edge)));
    stage += (stage % 2 == 0) != vector_[component];
  }
  return stages;
}

Stages Partitions::one_for_each_effect() const {
  Stages stages;
  unsigned stage = 0;
  for (const std::vector<unsigned> &members : components_.members) {
    stages.push_back(stage);
    stage += std::any_of(members.begin(), members.end(),
                         [&](unsigned item) { return statement(item).has_effect(); });
  }
  return stages;
}

Stages Partitions::sharing_nothing() const {
  Stages stages(vector_.size());
  std::iota(stages.begin(), stages.end(), 0);
  const auto join = [&](unsigned a, unsigned b) {
    const auto [early, late] = std::minmax({stages[a], stages[b]});
    std::replace(stages.begin(), stages.end(), early, late);
  };
  for (const Components::Edge &edge : components_.edges)
    if (!edge.dependence || !edge.dependence->through_memory())
      join(edge.from, edge.to);
  for (unsigned a = 0; a < steps_.size(); a++)
    for (unsigned b = 0; b < a; b++) {
      const Access &first = statement(a).access;
      const Access &second = statement(b).access;
      if (statement(a).accesses_memory() && statement(b).accesses_memory() &&
          (!first.affine() || !second.affine() ||
           (first.object == second.object && first.offset == second.offset)))
        join(components_.of[a], components_.of[b]);
    }
  return stages;
}

// STAGES with COMPONENT moved to TARGET, along with all that would otherwise be out of order.
Stages Partitions::moved(Stages stages, unsigned component, unsigned target) const {
  const bool later = target > stages[component];
  stages[component] = target;
  for (bool changed = true; changed;) {
    changed = false;
    for (const Components::Edge &edge : components_.edges)
      if (stages[edge.from] > stages[edge.to]) {
        stages[later ? edge.to : edge.from] = target;
        changed = true;
      }
  }
  return stages;
}

std::vector<Stages> Partitions::merges(const Stages &stages) const {
  std::vector<Stages> found;
  for (const unsigned stage : std::set<unsigned>(stages.begin(), stages.end()))
    if (const unsigned next = beside(stages, stage, 1); next != none) {
      Stages &merged = found.emplace_back(stages);
      std::replace(merged.begin(), merged.end(), stage, next);
    }
  return found;
}

std::vector<Stages> Partitions::moves(const Stages &stages) const {
  std::vector<Stages> found;
  for (unsigned component = 0; component < stages.size(); component++)
    for (const int side : {1, -1}) {
      const unsigned target = beside(stages, stages[component], side);
      if (target != none && !(vector_[component] && is_free(components_.members[component][0])))
        found.push_back(moved(stages, component, target));
    }
  return found;
}

// Whether ITEM is no dearer to repeat than to fetch from a buffer. A product that GCC may fuse
// counts as such, so that it stays with its users.
bool Partitions::is_free(unsigned item) const {
  const Statement &it = statement(item);
  if (it.predicate != none)
    return false;
  const std::optional<long> stride = context_.stride(id_of(item), dim_);
  return it.kind == Kind::Index ||
         (it.kind == Kind::Load && stride && std::abs(*stride) <= it.access.size) ||
         (it.kind == Kind::Compute && (it.work.slots == 0 || it.work.contractible));
}

// Whether ITEM would give the same value in STAGE, which is later than its own.
bool Partitions::is_repeatable(unsigned item, unsigned stage, const Stages &stages) const {
  const unsigned component = components_.of[item];
  const Statement &it = statement(item);
  const std::vector<Components::Edge> &edges = components_.edges;
  // The variable is then in a buffer, which its own Update has filled.
  if (it.kind == Kind::Read && it.carrier == origin_of(dim_))
    return std::any_of(edges.begin(), edges.end(), [&](const auto &edge) {
      return hands_on(edge) && edge.dependence->sink == id_of(item) &&
             stages[edge.from] < stages[component];
    });
  if (!is_free(item))
    return false;
  return it.kind != Kind::Load ||
         (components_.members[component].size() == 1 &&
          std::none_of(edges.begin(), edges.end(), [&](const auto &edge) {
            return edge.from == component && edge.dependence && stages[edge.to] < stage;
          }));
}

// The items that STAGE runs. NEEDED marks those whose values later stages take from buffers.
std::vector<unsigned> Partitions::members_of(unsigned stage, const Stages &stages,
                                             std::vector<bool> &needed) const {
  const auto home = [&](unsigned item) { return stages[components_.of[item]]; };
  std::vector<bool> present(steps_.size());
  std::vector<unsigned> members;
  for (unsigned item = present.size(); item-- > 0;) {
    const bool is_wanted = needed[item] || statement(item).has_effect() || used_outside_[item];
    if (!present[item] && !(home(item) == stage && is_wanted))
      continue;
    members.push_back(item);
    for (const StatementId id : statement(item).inputs())
      if (const unsigned input = item_of_[id]; input != none)
        (home(input) == stage || is_repeatable(input, stage, stages) ? present : needed)[input] =
            true;
  }
  std::reverse(members.begin(), members.end());

  // The order of the text suits any subset. A vector loop needs its dependences to lead forward.
  const bool all_vector = std::all_of(members.begin(), members.end(),
                                      [&](unsigned item) { return vector_[components_.of[item]]; });
  const bool rotates = std::any_of(components_.edges.begin(), components_.edges.end(),
                                   [&](const Components::Edge &edge) {
                                     return hands_on(edge) && !edge.dependence->through_memory() &&
                                            stages[edge.from] == stage && stages[edge.to] == stage;
                                   });
  if (all_vector && !rotates)
    std::stable_sort(members.begin(), members.end(),
                     [&](unsigned a, unsigned b) { return components_.of[a] < components_.of[b]; });
  return members;
}

std::optional<edit::Distribute> Partitions::edit_for(const Stages &stages) const {
  const std::set<unsigned> used(stages.begin(), stages.end());
  std::vector<bool> needed(steps_.size());
  edit::Distribute made;
  for (auto stage = used.rbegin(); stage != used.rend(); ++stage)
    if (std::vector<unsigned> members = members_of(*stage, stages, needed); !members.empty())
      made.parts.insert(made.parts.begin(), std::move(members));
  if (made.parts.empty() ||
      (made.parts.size() == 1 && std::is_sorted(made.parts[0].begin(), made.parts[0].end())))
    return std::nullopt;
  return made;
}

} // namespace cleave
