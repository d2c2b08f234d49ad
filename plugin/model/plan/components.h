// The dependence cycles among the items of one loop of a schedule.
#pragma once

#include "model/plan/context.h"

namespace cleave {

struct Components {
  struct Edge {
    unsigned from, to;            // Components; `from` is the smaller.
    const Dependence *dependence; // Null for the flow of a value.
  };
  // The items that make up each, in order. Every dependence leads to the same or a later one,
  // and the order of the text is kept where that allows.
  std::vector<std::vector<unsigned>> members;
  std::vector<unsigned> of; // By item: its component.
  std::vector<Edge> edges;  // Between components.
  std::vector<Edge> inside; // Within one.
};

// The items are those of edit::Distribute. With MAY_DELAY, a variable that the For LOOP carries may
// be read in a later loop than the one that updates it.
Components find_components(const Context &context, const Layout &layout, NodeId loop,
                           bool may_delay);

} // namespace cleave
