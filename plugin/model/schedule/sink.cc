#include "model/schedule/sink.h"

#include <algorithm>
#include <utility>

namespace cleave {
namespace {

void add_once(std::vector<Affine> &rows, Affine row) {
  if (std::find(rows.begin(), rows.end(), row) == rows.end())
    rows.push_back(std::move(row));
}

class Sinker {
public:
  Sinker(const Nest &nest, const Node &loop, unsigned spared, bool is_stripped)
      : nest_(nest), variable_(variable_of(nest, loop.dim)), spared_(spared),
        is_stripped_(is_stripped) {}

  bool passes(const Node &node) const { return node.is_loop() && node.height() > spared_; }

  // BODY with MOVING around each run of nodes that it does not pass.
  std::vector<Schedule> into(const std::vector<Schedule> &body, const Node &moving) const {
    std::vector<Schedule> result;
    std::vector<Schedule> run;
    const auto close_run = [&] {
      if (!run.empty())
        result.push_back(with_children(moving, std::exchange(run, {})));
    };
    for (const Schedule &child : body) {
      if (passes(*child)) {
        close_run();
        result.push_back(past(*child, moving));
      } else {
        run.push_back(child);
      }
    }
    close_run();
    return result;
  }

private:
  Schedule past(const Node &inner, const Node &moving) const {
    Node outside = inner;
    Node inside = moving;
    outside.rows.clear();
    for (const Affine &row : inner.rows) {
      const bool ties = row.mentions(variable_);
      if (ties && inner.kind == Node::Kind::For)
        add_once(inside.rows, row);
      // The strip's ends give a tighter shadow than the ends of the whole range.
      if (!ties || is_stripped_)
        add_once(outside.rows, row);
      else
        add_shadows(outside.rows, row, moving.rows, variable_of(nest_, inner.dim));
    }
    return with_children(outside, into(inner.children, inside));
  }

  // Fourier-Motzkin: what ROW and each opposite one of BOUNDS say of KEPT, without the variable.
  void add_shadows(std::vector<Affine> &shadows, const Affine &row,
                   const std::vector<Affine> &bounds, Variable kept) const {
    const Integer factor = row.coefficient(variable_);
    for (const Affine &bound : bounds) {
      const Integer other = bound.coefficient(variable_);
      if (other.sign() == factor.sign())
        continue;
      const Affine shadow = Affine::combination(abs(other), row, abs(factor), bound);
      if (shadow.mentions(kept))
        add_once(shadows, shadow.floor_divided(shadow.content()));
    }
  }

  const Nest &nest_;
  Variable variable_; // Of the loop that sinks.
  unsigned spared_;
  bool is_stripped_;
};

} // namespace

Schedule sink(const Nest &nest, const Node &loop, unsigned spared, bool is_stripped) {
  const Sinker sinker(nest, loop, spared, is_stripped);
  if (std::none_of(loop.children.begin(), loop.children.end(),
                   [&](const Schedule &child) { return sinker.passes(*child); }))
    return nullptr;
  return make_sequence(sinker.into(loop.children, loop));
}

} // namespace cleave
