#include "model/plan/partition.h"

#include <algorithm>
#include <set>

#include "model/plan/body.h"
#include "model/plan/components.h"

namespace cleave {
namespace {

// Iterations in a strip: few enough that its data stay in the first-level cache between stages.
constexpr unsigned strip_width = 256;
// Bounds the search: statements priced, over all candidates for one loop.
constexpr unsigned long most_effort = 6000;

using Stages = std::vector<unsigned>; // By component.

class Partitioner {
public:
  Partitioner(Search &search, const Node &loop, LoopSet open, bool tiled)
      : search_(search), nest_(search.context().nest), loop_(loop), tiled_(tiled),
        components_(find_components(search.context(), loop, open, true)),
        child_of_(nest_.statements.size(), none) {
    for (unsigned child = 0; child < loop.children.size(); child++)
      child_of_[loop.children[child].statement] = child;
    for (unsigned component = 0; component < components_.members.size(); component++)
      vector_.push_back(can_vectorize(component));
  }

  void run(Node &place) {
    Stages stages = alternating_stages();
    if (search_.eager() && is_original(build(stages)))
      stages = stage_for_each_effect();
    if (!search_.eager())
      improve(place, stages);
    Node best = build(stages);
    if (!is_original(best))
      search_.attempt(place, std::move(best));
  }

private:
  const Statement &statement(unsigned child) const {
    return nest_.statements[loop_.children[child].statement];
  }

  bool can_vectorize(unsigned component) const {
    for (const unsigned child : components_.members[component])
      if (!has_vector_form(nest_, statement(child), loop_.loop))
        return false;
    return std::none_of(components_.inside.begin(), components_.inside.end(),
                        [&](const auto &edge) {
                          const Dependence *it = edge.dependence;
                          return edge.from == component && it && (it->less & only(loop_.loop)) &&
                                 (it->through_memory() || !is_reduction(nest_, it->source));
                        });
  }

  // Whether EDGE hands a value to a later iteration, which one vector loop cannot do, or only with
  // a stall.
  bool hands_on(const Components::Edge &edge) const {
    return edge.dependence && edge.dependence->kind == Dependence::Kind::Flow &&
           (edge.dependence->less & only(loop_.loop));
  }

  Stages alternating_stages() const {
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

  Stages stage_for_each_effect() const {
    Stages stages;
    unsigned stage = 0;
    for (const std::vector<unsigned> &members : components_.members) {
      stages.push_back(stage);
      stage += std::any_of(members.begin(), members.end(),
                           [&](unsigned child) { return statement(child).has_effect(); });
    }
    return stages;
  }

  // STAGES with COMPONENT moved to TARGET, along with all that would otherwise be out of order.
  Stages moved(Stages stages, unsigned component, unsigned target) const {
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

  // The stage in use before (SIDE -1) or after (SIDE 1) STAGE, or none.
  static unsigned beside(const Stages &stages, unsigned stage, int side) {
    unsigned nearest = none;
    for (const unsigned other : stages)
      if (side > 0 ? other > stage && other < nearest
                   : other < stage && (nearest == none || other > nearest))
        nearest = other;
    return nearest;
  }

  // Merges neighbouring stages and moves single components while that lowers the cost.
  void improve(Node &place, Stages &stages) {
    unsigned long effort = 0;
    double best = Search::impossible;
    const auto adopt = [&](const Stages &candidate, double margin) {
      effort += nest_.statements.size();
      place = build(candidate);
      const double cycles = search_.price();
      if (cycles >= best * margin)
        return false;
      best = cycles;
      stages = candidate;
      return true;
    };
    adopt(stages, 1);
    for (bool improved = true; improved && effort < most_effort;) {
      improved = false;
      for (const unsigned stage : std::set<unsigned>(stages.begin(), stages.end()))
        if (const unsigned next = beside(stages, stage, 1); next != none) {
          Stages merged = stages;
          std::replace(merged.begin(), merged.end(), stage, next);
          improved |= adopt(merged, 1.001); // On a tie, fewer loops.
        }
      for (unsigned component = 0; component < stages.size() && effort < most_effort; component++)
        for (const int side : {1, -1}) {
          const unsigned target = beside(stages, stages[component], side);
          if (target != none && !(vector_[component] && is_free(components_.members[component][0])))
            improved |= adopt(moved(stages, component, target), 0.999);
        }
    }
    place = loop_;
  }

  // Whether CHILD is no dearer to repeat than to fetch from a buffer. A product that GCC may fuse
  // counts as such, so that it stays with its users.
  bool is_free(unsigned child) const {
    const Statement &it = statement(child);
    if (it.predicate != none)
      return false;
    return it.kind == Statement::Kind::Index ||
           (it.kind == Statement::Kind::Load && it.access.affine() &&
            abs(nest_.stride(it.access, loop_.loop).value_or(it.access.size + 1)) <=
                it.access.size) ||
           (it.kind == Statement::Kind::Compute && (it.work.slots == 0 || it.work.contractible));
  }

  // Whether CHILD would give the same value in STAGE, which is later than its own.
  bool repeatable(unsigned child, unsigned stage, const Stages &stages) const {
    const unsigned component = components_.of[child];
    const Statement &it = statement(child);
    if (it.kind == Statement::Kind::Read && it.carrier == loop_.loop)
      return std::any_of(components_.edges.begin(), components_.edges.end(), [&](const auto &edge) {
        return edge.to == component && hands_on(edge) && stages[edge.from] < stages[component];
      });
    if (!is_free(child))
      return false;
    return it.kind != Statement::Kind::Load ||
           (components_.members[component].size() == 1 &&
            std::none_of(components_.edges.begin(), components_.edges.end(), [&](const auto &edge) {
              return edge.from == component && edge.dependence && stages[edge.to] < stage;
            }));
  }

  // The children that STAGE runs. NEEDED marks those whose values later stages take from buffers.
  std::vector<unsigned> members_of(unsigned stage, const Stages &stages,
                                   std::vector<bool> &needed) const {
    const auto home = [&](unsigned child) { return stages[components_.of[child]]; };
    std::vector<bool> present(loop_.children.size());
    std::vector<unsigned> members;
    for (unsigned child = present.size(); child-- > 0;) {
      if (!present[child] &&
          !(home(child) == stage && (needed[child] || statement(child).has_effect() ||
                                     used_outside(loop_.children[child].statement))))
        continue;
      members.push_back(child);
      for (const StatementId id : statement(child).inputs())
        if (const unsigned input = child_of_[id]; input != none)
          (home(input) == stage || repeatable(input, stage, stages) ? present : needed)[input] =
              true;
    }
    std::reverse(members.begin(), members.end());

    // The order of the text suits any subset. A vector loop needs its dependences to lead forward.
    const bool all_vector = std::all_of(members.begin(), members.end(), [&](unsigned child) {
      return vector_[components_.of[child]];
    });
    const bool rotates = std::any_of(
        components_.edges.begin(), components_.edges.end(), [&](const Components::Edge &edge) {
          return hands_on(edge) && !edge.dependence->through_memory() &&
                 stages[edge.from] == stage && stages[edge.to] == stage;
        });
    if (all_vector && !rotates)
      std::stable_sort(members.begin(), members.end(), [&](unsigned a, unsigned b) {
        return components_.of[a] < components_.of[b];
      });
    return members;
  }

  bool used_outside(StatementId value) const {
    if (!tiled_)
      return false;
    for (StatementId id = value + 1; id < nest_.statements.size(); id++) {
      const Statement &user = nest_.statements[id];
      if (child_of_[id] == none && (user.predicate == value ||
                                    std::count(user.operands.begin(), user.operands.end(), value)))
        return true;
    }
    return false;
  }

  Node build(const Stages &stages) const {
    const std::set<unsigned> used(stages.begin(), stages.end());
    std::vector<bool> needed(loop_.children.size());
    std::vector<Node> loops;
    for (auto stage = used.rbegin(); stage != used.rend(); ++stage) {
      Node loop = make_loop(loop_.loop, {});
      for (const unsigned child : members_of(*stage, stages, needed))
        loop.children.push_back(loop_.children[child]);
      if (!loop.children.empty())
        loops.insert(loops.begin(), std::move(loop));
    }
    if (loops.size() == 1)
      return loops[0];
    return tiled_ ? make_sequence(loops) : make_tile(loop_.loop, strip_width, loops);
  }

  bool is_original(const Node &node) const {
    return node.kind == Node::Kind::Loop &&
           std::equal(node.children.begin(), node.children.end(), loop_.children.begin(),
                      loop_.children.end(),
                      [](const Node &a, const Node &b) { return a.statement == b.statement; });
  }

  Search &search_;
  const Nest &nest_;
  const Node loop_; // As it was.
  bool tiled_;
  Components components_;
  std::vector<unsigned> child_of_; // By statement; none for those outside the loop.
  std::vector<bool> vector_;       // By component.
};

} // namespace

void partition(Search &search, Node &loop, LoopSet open, bool tiled) {
  Partitioner(search, loop, open, tiled).run(loop);
}

} // namespace cleave
