#include "analysis/lift/region.h"

namespace cleave {

const BlockInfo *Region::find(const_basic_block block) const {
  const auto found = block ? info.find(block->index) : info.end();
  return found == info.end() ? nullptr : &found->second;
}

LoopId Region::loop_left_by(const_edge exit) const {
  for (LoopId id = 0; id < loops.size(); id++)
    if (loops[id].exit == exit)
      return id;
  return none;
}

edge Region::sole_edge(const gphi *phi) const {
  basic_block block = gimple_bb(phi);
  if (block == block->loop_father->header)
    return nullptr;
  edge sole = nullptr;
  for (edge incoming : block->preds)
    if (edge_paths.count(incoming)) {
      if (sole)
        return nullptr;
      sole = incoming;
    }
  return sole;
}

int line_of(const gimple *stmt) { return LOCATION_LINE(gimple_location(stmt)); }

std::string at_line(const gimple *stmt) {
  return line_of(stmt) ? " at line " + std::to_string(line_of(stmt)) : "";
}

} // namespace cleave
