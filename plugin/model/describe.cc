#include "model/describe.h"

#include <algorithm>
#include <cmath>

namespace cleave {
namespace {

std::string at_line(int line) { return line ? " at line " + std::to_string(line) : ""; }

std::string loop_name(const Nest &nest, LoopId loop) {
  return "the loop" + at_line(nest.loops[loop].line);
}

// Finds the edits of a schedule by comparing its shape with the nest's.
class Changes {
public:
  explicit Changes(const Nest &nest) : nest_(nest) {}

  void visit(const Node &node) {
    if (node.kind == Node::Kind::Split)
      add("split at the iteration where its accesses meet");
    else if (node.kind == Node::Kind::Tile)
      visit_tile(node);
    else if (node.iterates() && !(tiled_ & only(node.loop)) && !node.encloses_loop() &&
             !in_order(node))
      add("reordered the statements" + (node.loop ? " of " + loop_name(nest_, node.loop) : ""));
    for (const Node &child : node.children)
      visit(child);
  }

  std::vector<std::string> phrases;

private:
  void add(const std::string &phrase) {
    if (!std::count(phrases.begin(), phrases.end(), phrase))
      phrases.push_back(phrase);
  }

  static bool in_order(const Node &loop) {
    const std::vector<Leaf> leaves = leaves_of(loop);
    return std::is_sorted(leaves.begin(), leaves.end(), [](const Leaf &a, const Leaf &b) {
      return a.statement() < b.statement();
    });
  }

  struct Pieces {
    unsigned count = 0;
    LoopId passed = none;   // A loop that was inside the tiled one and is now around it.
    bool innermost = false; // Whether it became innermost there.
  };

  static void find_pieces(const Node &node, LoopId loop, LoopId passed, Pieces &pieces) {
    if (node.kind == Node::Kind::Loop && node.loop == loop) {
      pieces.count++;
      if (passed != none) {
        pieces.passed = passed;
        pieces.innermost = !node.encloses_loop();
      }
      return;
    }
    for (const Node &child : node.children)
      find_pieces(child, loop, node.loop != none && node.loop != loop ? node.loop : passed, pieces);
  }

  void visit_tile(const Node &tile) {
    const std::string name = loop_name(nest_, tile.loop);
    const std::string width = std::to_string(tile.width);
    tiled_ |= only(tile.loop);
    if (tile.unrolled)
      return add("unrolled and jammed " + name + " by " + width);
    Pieces pieces;
    find_pieces(tile, tile.loop, none, pieces);
    if (pieces.passed != none && !pieces.innermost)
      return add("tiled " + name + " by " + width);
    if (pieces.count > 1)
      add((tile.loop ? "distributed " + name : "distributed") + " into " +
          std::to_string(pieces.count) + " loops");
    if (pieces.passed != none)
      add("interchanged " + name + " with " + loop_name(nest_, pieces.passed));
  }

  const Nest &nest_;
  LoopSet tiled_ = 0; // The loops whose changes have been told.
};

} // namespace

std::string describe(const Nest &nest, StatementId statement) {
  const Statement &it = nest.statements[statement];
  const std::string name = it.text.empty() ? "" : " '" + it.text + "'";
  if (it.kind == Statement::Kind::Load)
    return (name.empty() ? "the load" : "the load of") + name + at_line(it.line);
  if (it.kind == Statement::Kind::Store)
    return (name.empty() ? "the store" : "the store to") + name + at_line(it.line);
  if (it.accesses_variable())
    return "the value" + (name.empty() ? "" : " of" + name) + (it.writes() ? " set" : " read") +
           at_line(it.line);
  return "the operation" + at_line(it.line);
}

bool is_certain(const Nest &nest, const Dependence &dependence) {
  const Statement &source = nest.statements[dependence.source];
  return !source.accesses_memory() ||
         (!source.access.subscripts.empty() &&
          source.access.object == nest.statements[dependence.sink].access.object);
}

std::string describe(const Nest &nest, const Dependence &dependence) {
  return describe(nest, dependence.sink) +
         (is_certain(nest, dependence) ? " depends on " : " may depend on ") +
         describe(nest, dependence.source) +
         (dependence.carried() ? " in an earlier iteration" : "");
}

std::vector<std::string> describe_changes(const Nest &nest, const Node &schedule) {
  Changes changes(nest);
  changes.visit(schedule);
  return changes.phrases;
}

std::string decimal(double number) {
  const long tenths = std::lround(number * 10);
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
}

} // namespace cleave
