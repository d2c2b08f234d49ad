#include "analysis/lift/rehearsal.h"

#include "analysis/lift/effects.h"

namespace cleave {
namespace {

constexpr std::size_t longest_slice = 40;

class Slicer {
public:
  Slicer(const Region &region, Invariants &invariants) : region_(region), invariants_(invariants) {}

  bool add_value(tree value) {
    if (!region_.defines(value))
      return invariants_.holds(value);
    return !AGGREGATE_TYPE_P(TREE_TYPE(value)) && add(SSA_NAME_DEF_STMT(value));
  }

  bool add_test(basic_block block) {
    return add(test_ending(block)) && add_path(region_.find(block)->path);
  }

  std::set<gimple *> take() { return std::move(slice_); }

private:
  bool add(gimple *stmt) {
    const BlockInfo *info = region_.find(gimple_bb(stmt));
    if (!info || info->loop != first_loop)
      return false;
    if (!slice_.insert(stmt).second)
      return true;
    if (slice_.size() > longest_slice)
      return false;
    if (auto *phi = dyn_cast<gphi *>(stmt))
      return add_phi(phi);
    // The guard has no branches but the stops, so what has a condition must be harmless without.
    const bool is_conditional = info->path != region_.loops[first_loop].entry;
    if (is_gimple_call(stmt) ||
        (is_conditional && (gimple_vuse(stmt) || gimple_could_trap_p(stmt))))
      return false;
    // It runs before all the stores.
    if (gimple_vuse(stmt) && invariants_.exposed(stmt))
      return false;
    const std::vector<tree> names = names_used_by(stmt);
    return std::all_of(names.begin(), names.end(), [&](tree name) { return add_value(name); });
  }

  bool add_phi(gphi *phi) {
    const bool is_header = gimple_bb(phi) == region_.root->header;
    for (edge incoming : gimple_bb(phi)->preds) {
      const auto path = region_.edge_paths.find(incoming);
      if (!is_header && path == region_.edge_paths.end())
        continue;
      if (!add_value(PHI_ARG_DEF_FROM_EDGE(phi, incoming)) ||
          (!is_header && !region_.sole_edge(phi) && !add_path(path->second)))
        return false;
    }
    return true;
  }

  bool add_path(PathId id) {
    const Path &path = region_.paths[id];
    if (path.kind == Path::Kind::Branch)
      return add_test(path.taken->src);
    return std::all_of(path.members.begin(), path.members.end(),
                       [&](PathId member) { return add_path(member); });
  }

  const Region &region_;
  Invariants &invariants_;
  std::set<gimple *> slice_;
};

} // namespace

std::optional<std::set<gimple *>> slice_for(const Region &region, Invariants &invariants,
                                            const std::vector<tree> &values) {
  Slicer slicer(region, invariants);
  if (!std::all_of(region.stops.begin(), region.stops.end(),
                   [&](edge kept) { return slicer.add_test(kept->src); }) ||
      !std::all_of(values.begin(), values.end(), [&](tree it) { return slicer.add_value(it); }))
    return std::nullopt;
  return slicer.take();
}

} // namespace cleave
