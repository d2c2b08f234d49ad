#include "model/schedule/storage.h"

#include <algorithm>

namespace cleave {

class StorageAssigner {
public:
  StorageAssigner(const Nest &nest, const Layout &layout)
      : nest_(nest), layout_(layout), latest_(nest.statements.size() + nest.variables),
        inits_(layout.step_count()) {
    storage_.variables_.resize(layout.step_count());
    storage_.starts_.reserve(layout.step_count() + 1);
    storage_.links_.reserve(2 * layout.step_count());
  }

  std::optional<Storage> run() {
    if (!visit(root_node))
      return std::nullopt;
    storage_.starts_.push_back(storage_.links_.size());
    for (const StepId id : layout_.steps())
      if (inits_[id] == id && !place_variable(id))
        return std::nullopt;
    return std::move(storage_);
  }

private:
  const Statement &statement(StepId id) const {
    return nest_.statements[layout_.step(id).statement];
  }

  bool visit(NodeId id) {
    const Node &node = layout_.node(id);
    if (node.kind == Node::Kind::Split || node.kind == Node::Kind::Choice)
      return visit_sides(NodeId(id + 1), layout_.site(NodeId(id + 1)).end);
    if (node.kind == Node::Kind::Block)
      for (const StepId step : layout_.steps(id))
        if (!visit(step))
          return false;
    for (NodeId child(id + 1); child < layout_.site(id).end; child = layout_.site(child).end)
      if (!visit(child))
        return false;
    return true;
  }

  // The second side must not take its values from the first, which runs other instances.
  bool visit_sides(NodeId first, NodeId second) {
    std::vector<StepId> other = latest_;
    if (!visit(first))
      return false;
    std::swap(other, latest_);
    const StepId start = layout_.site(second).first_step;
    if (!visit(second))
      return false;
    for (std::size_t i = 0; i < latest_.size(); i++)
      if (latest_[i] == none || latest_[i] < start)
        latest_[i] = other[i];
    return true;
  }

  bool visit(StepId id) {
    const Statement &it = statement(id);
    storage_.starts_.push_back(storage_.links_.size());
    for (const StatementId operand : it.operands)
      if (!connect(operand, id))
        return false;
    if (it.predicate != none && !connect(it.predicate, id))
      return false;
    latest_[layout_.step(id).statement] = id;
    if (!it.accesses_variable())
      return true;
    StepId &init = latest_[nest_.statements.size() + it.variable];
    if (it.kind == Statement::Kind::Init)
      init = id;
    inits_[id] = init;
    return init != none;
  }

  // A slot for what WRITER writes, with one element for each iteration of LOOP and the loops around
  // it that one run of SCOPE can reach.
  std::optional<Slot> slot_for(StepId writer, LoopId loop, NodeId scope) const {
    Slot slot;
    slot.writer = writer;
    slot.dims = dims_behind(nest_, layout_.step(writer), loop);
    const Layout::Site &site = layout_.site(scope);
    DimSet missing = slot.dims & ~site.open;
    if (missing && (site.jammed & slot.dims))
      return std::nullopt;
    for (NodeId at = scope; missing && at != none; at = layout_.site(at).parent)
      if (const Node &node = layout_.node(at);
          node.kind == Node::Kind::Strip && (missing & only(node.dim))) {
        slot.axes.push_back(at);
        missing &= ~only(node.dim);
      }
    std::stable_partition(slot.axes.begin(), slot.axes.end(),
                          [&](NodeId axis) { return has_vectors_along(axis); });
    return missing ? std::nullopt : std::optional(std::move(slot));
  }

  bool has_vectors_along(NodeId strip) const {
    const IdRange<NodeId> below = layout_.subtree(strip);
    return std::any_of(below.begin(), below.end(), [&](NodeId id) {
      return layout_.node(id).dim == layout_.node(strip).dim && layout_.node(id).grouping.lanes > 1;
    });
  }

  SlotId add(Slot slot) {
    storage_.slots_.push_back(std::move(slot));
    return SlotId(storage_.slots_.size() - 1);
  }

  bool connect(StatementId input, StepId user) {
    const StepId producer = latest_[input];
    storage_.links_.push_back({producer, none});
    if (producer == none)
      return nest_.statements[input].kind == Statement::Kind::Invariant;
    const NodeId block = layout_.block_of(producer);
    if (block == layout_.block_of(user))
      return true;
    const NodeId scope = layout_.common(block, layout_.block_of(user));
    std::optional<Slot> slot = slot_for(producer, nest_.statements[input].loop, scope);
    if (!slot)
      return false;
    std::vector<Slot> &slots = storage_.slots_;
    const auto same = std::find_if(slots.begin(), slots.end(), [&](const Slot &known) {
      return known.writer == producer && known.axes == slot->axes;
    });
    const SlotId id = same == slots.end() ? add(std::move(*slot)) : SlotId(same - slots.begin());
    slots[id].is_assigned |= layout_.site(block).parent != scope;
    storage_.links_.back().slot = id;
    return true;
  }

  // Gives a slot to the accesses that follow from one Init.
  bool place_variable(StepId init) {
    std::vector<StepId> web;
    for (StepId id = init; id < inits_.size(); ++id)
      if (inits_[id] == init)
        web.push_back(id);
    std::optional<Slot> slot =
        slot_for(init, nest_.loops[statement(init).carrier].parent,
                 layout_.common(layout_.block_of(init), layout_.block_of(web.back())));
    if (!slot)
      return false;
    slot->is_assigned = true;
    const SlotId home = add(std::move(*slot));
    StepId update = none;
    for (const StepId id : web) {
      storage_.variables_[id] = home;
      if (statement(id).kind == Statement::Kind::Update)
        update = id;
      if (statement(id).kind == Statement::Kind::Read && update != none && !delay(update, id, home))
        return false;
    }
    return true;
  }

  // Sends the variable through a buffer if READ is in a later loop over the strip of UPDATE.
  bool delay(StepId update, StepId read, SlotId home) {
    const NodeId scope = layout_.common(layout_.block_of(update), layout_.block_of(read));
    const Layout::Site &site = layout_.site(scope);
    Slot slot = storage_.slots_[home];
    // With an element for each iteration of the strip, the variable is carried by some other loop.
    if (site.node->kind != Node::Kind::Strip || (slot.dims & only(site.node->dim)))
      return true;
    if (slot.in_memory() || (site.jammed & slot.dims))
      return false;
    if (storage_.variables_[update] == home) {
      slot.home = home;
      slot.axes = {scope};
      slot.dims |= only(site.node->dim);
      storage_.variables_[update] = add(std::move(slot));
    }
    storage_.variables_[read] = storage_.variables_[update];
    return true;
  }

  const Nest &nest_;
  const Layout &layout_;
  Storage storage_;
  // By statement, its last step so far; then by carried variable, its last Init.
  std::vector<StepId> latest_;
  std::vector<StepId> inits_; // By step: the Init that its variable's value goes back to.
};

std::optional<Storage> Storage::assign(const Nest &nest, const Layout &layout) {
  return StorageAssigner(nest, layout).run();
}

SlotId Storage::home(StepId step) const {
  const SlotId slot = variables_[step];
  return slot != none && slots_[slot].delays() ? slots_[slot].home : slot;
}

unsigned long Storage::length(const Layout &layout, SlotId slot) const {
  unsigned long length = 1;
  for (const NodeId axis : slots_[slot].axes)
    length *= layout.node(axis).width;
  return length + slots_[slot].delays();
}

unsigned long Storage::buffer_bytes(const Nest &nest, const Layout &layout) const {
  unsigned long total = 0;
  for (const SlotId id : slot_ids())
    if (slots_[id].in_memory())
      total +=
          length(layout, id) * nest.statements[layout.step(slots_[id].writer).statement].work.bytes;
  return total;
}

} // namespace cleave
