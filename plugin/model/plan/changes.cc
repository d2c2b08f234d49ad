#include "model/plan/changes.h"

#include <algorithm>

#include "model/result.h"
#include "model/schedule/pack.h"

namespace cleave {
namespace {

class Describer {
public:
  Describer(const Nest &nest, const Layout &layout) : nest_(nest), layout_(layout) {}

  void add(const Change &change) {
    const auto &action = change.edit.action;
    const DimId dim = change.dim;
    if (const auto *distribute = std::get_if<edit::Distribute>(&action))
      add_distribution(dim, distribute->parts.size());
    else if (std::holds_alternative<edit::Fuse>(action))
      add("fused", "fused " + name(dim) + " with the next");
    else if (const auto *sink = std::get_if<edit::Sink>(&action))
      add_sinking(dim, sink->spared);
    else if (std::holds_alternative<edit::Skew>(action))
      add("skewed", "skewed " + name(dim));
    else if (std::holds_alternative<edit::CutTriangle>(action))
      add_cut(dim);
    else if (std::holds_alternative<edit::Pack>(action))
      add_panels();
    else if (std::holds_alternative<edit::Split>(action))
      add("split", "split at the iteration where its accesses meet");
    else if (std::holds_alternative<edit::Choose>(action))
      add("sized", "made one version for small sizes and one for large");
  }

  // Groups and strips are read off the result, since a later edit can change them.
  void add_groups() {
    for (const NodeId id : layout_.nodes()) {
      const Node &node = layout_.node(id);
      const std::string width = std::to_string(widest_like(node));
      if (node.grouping.lanes > 1)
        add("vectorized", "vectorized " + name(node.dim) + " in " + width + " lanes");
      else if (node.is_jammed() && layout_.is_innermost(id))
        add("jammed", "unrolled " + name(node.dim) + " by " + width);
      else if (node.is_jammed())
        add("jammed", "unrolled and jammed " + name(node.dim) + " by " + width);
      else if (node.kind == Node::Kind::Strip && !(told_ & only(node.dim)))
        add_tile(id);
    }
  }

  std::vector<Phrase> phrases;

private:
  std::string name(DimId dim) const {
    const int line = nest_.loops[origin_of(dim)].line;
    return line ? "the loop at line " + std::to_string(line) : "the loop";
  }

  void add(const char *id, const std::string &text) {
    if (std::none_of(phrases.begin(), phrases.end(),
                     [&](const Phrase &it) { return it.text == text; }))
      phrases.push_back({id, text});
  }

  // Of the parts of one loop of the source that are grouped as LOOP is, the widest speaks for all.
  unsigned widest_like(const Node &loop) const {
    unsigned width = 1;
    for (const NodeId id : layout_.nodes())
      if (const Node &other = layout_.node(id);
          loop.is_jammed() && other.is_jammed() &&
          (other.grouping.lanes > 1) == (loop.grouping.lanes > 1) &&
          name(other.dim) == name(loop.dim))
        width = std::max(width, other.grouping.width());
    return width;
  }

  void add_tile(NodeId strip) {
    const Node &node = layout_.node(strip);
    add("tiled", "tiled " + name(node.dim) + " by " + std::to_string(node.width));
  }

  void add_panels() {
    for (const StepId id : layout_.steps())
      if (const Step &step = layout_.step(id); pinned_dim(nest_, step) != none) {
        const std::string &text = nest_.statements[step.statement].text;
        add("packed", "packed " + (text.empty() ? "an array" : "'" + text + "'") + " into a panel");
      }
  }

  void add_cut(DimId dim) {
    told_ |= only(dim);
    add("triangle-cut", "cut the triangle of " + name(dim) + " into rectangles");
  }

  void add_distribution(DimId dim, std::size_t parts) {
    const bool is_outermost = origin_of(dim) == first_loop;
    told_ |= only(dim);
    if (parts == 1)
      add("reordered", "reordered the statements" + (is_outermost ? "" : " of " + name(dim)));
    else
      add("distributed", (is_outermost ? "distributed" : "distributed " + name(dim)) + " into " +
                             counted(parts, "loop"));
  }

  void add_sinking(DimId dim, unsigned spared) {
    for (const NodeId id : layout_.nodes()) {
      if (layout_.node(id).kind != Node::Kind::For || layout_.node(id).dim != dim)
        continue;
      const NodeId passed = layout_.loop_around(layout_.site(id).parent);
      const NodeId strip = layout_.enclosing(Node::Kind::Strip, dim, id);
      if (passed == none || layout_.node(passed).dim <= dim)
        continue;
      told_ |= only(dim);
      if (spared && strip != none)
        return add_tile(strip);
      return add("interchanged",
                 "interchanged " + name(dim) + " with " + name(layout_.node(passed).dim));
    }
  }

  const Nest &nest_;
  const Layout &layout_;
  DimSet told_ = 0; // The dimensions whose strips only serve a change that has been told.
};

} // namespace

std::vector<Phrase> describe_changes(const Nest &nest, const Sketch &sketch) {
  Describer describer(nest, *sketch.layout);
  for (const Change &change : sketch.changes)
    describer.add(change);
  describer.add_groups();
  return describer.phrases;
}

} // namespace cleave
