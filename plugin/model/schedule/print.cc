#include "model/schedule/print.h"

#include <functional>

namespace cleave {
namespace {

using Mode = Grouping::Mode;

std::string dim_name(DimId dim) { return "i" + std::to_string(dim); }

std::string text(const Nest &nest, const Affine &form) {
  return form.to_string([&](Variable variable) { return nest.symbols[variable].name; });
}

std::string text(const Grouping &grouping) {
  const std::string copies = std::to_string(grouping.copies);
  const std::string ending = grouping.overlaps()  ? ", overlapping"
                             : grouping.repeats() ? ", repeating"
                                                  : "";
  switch (grouping.mode) {
  case Mode::Serial:
    return "serial";
  case Mode::Delegated:
    return "vectorized by GCC";
  case Mode::Unrolled:
    return "unrolled by " + copies;
  case Mode::Lanes:
    break;
  }
  return "in " + copies + (grouping.lanes > 1 ? " x " + std::to_string(grouping.lanes) : "") +
         " lanes" + ending;
}

// The bounds that the rows of LOOP with the SIGN give: the lower ones for 1, the upper for -1.
std::string bounds(const Nest &nest, const Node &loop, int sign) {
  const Variable variable = variable_of(nest, loop.dim);
  std::string list;
  unsigned count = 0;
  for (const Affine &row : loop.rows) {
    const Integer factor = row.coefficient(variable);
    if (factor.sign() != sign)
      continue;
    const std::string bound = text(nest, row.substituted(variable, 0) * -sign);
    list += (count++ ? ", " : "") +
            (abs(factor) == 1 ? bound : "(" + bound + ")/" + abs(factor).to_string());
  }
  return count > 1 ? (sign > 0 ? "max(" : "min(") + list + ")" : list;
}

std::string heading(const Nest &nest, const Layout &layout, NodeId id) {
  const Node &node = layout.node(id);
  if (node.kind == Node::Kind::Split)
    return "where " + text(nest, node.rows[0]) + " >= 0";
  if (node.kind == Node::Kind::Choice) {
    std::string product;
    for (const Affine &factor : node.rows)
      product += (product.empty() ? "(" : " * (") + text(nest, factor) + ")";
    return "if " + product + " < " + std::to_string(node.limit);
  }
  std::string line = "for " + dim_name(node.dim) + " from " + bounds(nest, node, 1) + " to " +
                     bounds(nest, node, -1);
  if (node.kind == Node::Kind::Strip)
    return line + " in strips of " + std::to_string(node.width);
  if (layout.site(id).stripped & only(node.dim))
    line += ", within the strip";
  return node.grouping.mode == Mode::Serial ? line : line + ", " + text(node.grouping);
}

using BlockPrinter = std::function<std::vector<std::string>(const std::vector<Step> &)>;

void add_lines(const Nest &nest, const Layout &layout, NodeId id, const std::string &indent,
               const BlockPrinter &print_block, std::vector<std::string> &lines) {
  const Node &node = layout.node(id);
  if (node.kind == Node::Kind::Block)
    for (const std::string &line : print_block(node.steps))
      lines.push_back(indent + line);
  const bool has_heading = node.kind != Node::Kind::Block && node.kind != Node::Kind::Sequence;
  if (has_heading)
    lines.push_back(indent + heading(nest, layout, id));
  for (const NodeId child : layout.children(id)) {
    if (has_heading && !node.is_loop() && child != id + 1 && !layout.node(child).children.empty())
      lines.push_back(indent + "otherwise");
    add_lines(nest, layout, child, has_heading ? indent + "  " : indent, print_block, lines);
  }
}

struct EditPrinter {
  std::string operator()(const edit::Distribute &it) const {
    return it.parts.size() == 1 ? "reorder " + loop
                                : "distribute " + loop + " into " + std::to_string(it.parts.size());
  }
  std::string operator()(const edit::Fuse &it) const {
    return "fuse " + loop + (it.shift ? " shifted by " + std::to_string(it.shift) : "");
  }
  std::string operator()(const edit::Sink &it) const {
    return "sink " + loop + (it.spared ? " above " + std::to_string(it.spared) : "");
  }
  std::string operator()(const edit::Skew &it) const {
    return "skew " + loop + " by " + std::to_string(it.factor) + "*" + dim_name(it.by);
  }
  std::string operator()(const edit::Strip &it) const {
    return "strip " + loop + " by " + std::to_string(it.width);
  }
  std::string operator()(const edit::CutTriangle &it) const {
    return "cut " + loop + "'s triangle by " + std::to_string(it.width);
  }
  std::string operator()(const edit::Pack &it) const {
    return "pack across " + dim_name(it.across);
  }
  std::string operator()(const edit::Group &it) const { return loop + " " + text(it.grouping); }
  std::string operator()(const edit::Split &) const { return "split " + loop; }
  std::string operator()(const edit::Choose &) const { return "choose " + loop + " by size"; }

  std::string loop;
};

} // namespace

std::string print(const Edit &edit, DimId dim) {
  return std::visit(EditPrinter{dim_name(dim)}, edit.action);
}

std::string dump(const Nest &nest, const Layout &layout) {
  const auto numbers = [&](const std::vector<Step> &steps) {
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < steps.size(); i++) {
      if (i == 0 || steps[i].binding != steps[i - 1].binding) {
        std::string &line = lines.emplace_back();
        for (const auto &[counter, value] : steps[i].binding)
          line += "with " + nest.symbols[counter].name + " = " + text(nest, value) + ": ";
      } else {
        lines.back() += " ";
      }
      lines.back() += "S" + std::to_string(steps[i].statement);
    }
    return lines;
  };
  std::vector<std::string> lines{"Schedule:"};
  add_lines(nest, layout, root_node, "  ", numbers, lines);
  std::string out;
  for (const std::string &line : lines)
    out += line + "\n";
  return out;
}

std::vector<std::string> pseudo_code(const Nest &nest, const Layout &layout) {
  const auto effects = [&](const std::vector<Step> &steps) {
    std::vector<std::string> lines;
    for (const Step &step : steps)
      if (const Statement &it = nest.statements[step.statement]; it.writes()) {
        const std::string name = it.text.empty() ? "a value" : it.text;
        lines.push_back((it.kind == Statement::Kind::Store  ? "store to "
                         : it.kind == Statement::Kind::Init ? "start "
                                                            : "update ") +
                        name + (it.line ? "  (line " + std::to_string(it.line) + ")" : ""));
      }
    if (lines.empty())
      lines.emplace_back("compute");
    return lines;
  };
  std::vector<std::string> lines;
  // GCC numbers each value of a variable, as in n_18(D).
  Nest named = nest;
  for (Symbol &symbol : named.symbols) {
    const std::size_t mark = symbol.name.rfind('_');
    if (mark != 0 && mark != std::string::npos && symbol.kind == Symbol::Kind::Input &&
        symbol.name.find_first_not_of("0123456789(D)", mark + 1) == std::string::npos)
      symbol.name.resize(mark);
  }
  add_lines(named, layout, root_node, "", effects, lines);
  return lines;
}

} // namespace cleave
