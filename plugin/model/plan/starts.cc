#include "model/plan/starts.h"

#include <algorithm>

#include "model/plan/span.h"
#include "model/plan/tuning.h"
#include "model/plan/vectorizer.h"
#include "model/schedule/verify.h"

namespace cleave {
namespace {

class Starts {
public:
  Starts(const Context &context, const Sketch &source)
      : context_(context), nest_(context.nest()), source_(source),
        limit_({tuning::most_solver_steps, tuning::most_solver_steps}) {}

  std::vector<Start> run() {
    add_split();
    add(skewed());
    add(fused());
    add_wavefront();
    if (Sketch sketch = with_triangles_cut(); !sketch.changes.empty())
      starts_.push_back({std::move(sketch), context_});
    return std::move(starts_);
  }

private:
  void add(const Sketch &sketch) {
    if (sketch.changes.empty())
      return;
    if (std::optional<Context> context = Context::rebound(context_, *sketch.layout, limit_))
      starts_.push_back({sketch, std::move(*context)});
  }

  // Cuts the range of the only innermost loop where two accesses cross, or around the one iteration
  // in which they meet.
  void add_split() {
    const Dependences &all = context_.dependences(*source_.layout, root_node);
    const LoopId inner(nest_.loops.size() - 1);
    const auto found = std::find_if(all.begin(), all.end(), [&](const Dependence &it) {
      return it.split && it.split->level == inner && it.less == only(inner);
    });
    if (nest_.loops[inner].depth != inner || found == all.end())
      return;
    const bool peels = found->split->kind == SplitPoint::Kind::Peel;
    const Affine ahead =
        found->split->at - Affine::variable(nest_.loops[inner].counter, peels ? 1 : 2);
    const Affine first = peels ? ahead - Affine(1) : ahead;

    std::vector<Dependences> pieces{find_dependences(nest_, {first}, limit_)};
    Sketch sketch = source_.then(nest_, {last_loop(source_), edit::Split{first}});
    if (peels) {
      sketch = sketch.then(nest_, {last_loop(sketch), edit::Split{ahead}});
      pieces.push_back(all);
    }
    pieces.push_back(find_dependences(nest_, {-ahead - Affine(1)}, limit_));
    if (!limit_.reached())
      starts_.push_back({sketch, Context(nest_, std::move(pieces), context_.machine()),
                         source_.layout->site(last_loop(source_)).parent});
  }

  static NodeId last_loop(const Sketch &sketch) {
    NodeId last = none;
    for (const NodeId id : sketch.layout->nodes())
      last = sketch.layout->node(id).kind == Node::Kind::For ? id : last;
    return last;
  }

  // The least factor that makes each dependence of the loop around INNER lead forward in INNER too;
  // 0 if none is needed, or none will do.
  static long skew_factor(const Context &context, const Layout &layout, NodeId inner, DimId outer) {
    constexpr long most = 4;
    const DimId own = layout.node(inner).dim;
    long factor = 0;
    for (const Dependence *it : carried_by(context, layout, layout.site(inner).parent)) {
      if (!(it->greater & only(own)))
        continue;
      // Every later time step depends on this one, and the nearest asks for most.
      const long across = context.distance(*it, outer).value_or(1);
      const std::optional<long> along = context.distance(*it, own);
      if (!along || across <= 0)
        return 0;
      factor = std::max(factor, (-*along + across - 1) / across);
    }
    return factor <= most ? factor : 0;
  }

  // Rows that each wait for their own last result can run together, each behind the one before.
  Sketch skewed() const {
    Sketch sketch = source_;
    const Layout &layout = *source_.layout;
    for (const NodeId id : layout.nodes()) {
      if (!layout.is_innermost(id) || carried_by(context_, layout, id).empty())
        continue;
      const Node &outer = layout.node(layout.site(id).parent);
      if (outer.kind != Node::Kind::For)
        continue;
      if (const long factor = skew_factor(context_, layout, id, outer.dim))
        sketch = sketch.then(nest_, {id, edit::Skew{outer.dim, factor}});
    }
    return sketch;
  }

  // Cuts each triangle whose inner loop waits for itself, since lanes must then lie across that.
  Sketch with_triangles_cut() {
    Sketch sketch = source_;
    const Layout &layout = *source_.layout;
    for (const NodeId id : Span::inside(layout, root_node).loops(layout, false)) {
      const std::vector<NodeId> body = layout.children(id);
      if (layout.node(id).height() != 2 || std::none_of(body.begin(), body.end(), [&](NodeId it) {
            return layout.is_innermost(it) && !carried_by(context_, layout, it).empty();
          }))
        continue;
      if (Sketch made = sketch.then(nest_, {id, edit::CutTriangle{tuning::triangle_strip}});
          made && is_verified(nest_, made))
        sketch = std::move(made);
    }
    return sketch;
  }

  // Whether the two loops that the edit at PLACE joins have the same bounds and no gates.
  bool is_plain_fusion(const Layout &before, NodeId place, const Layout &after) const {
    const auto is_test = [&](NodeId id) { return after.node(id).kind == Node::Kind::Split; };
    for (const NodeId id : after.nodes())
      if (is_test(id))
        return false;
    for (const StepId step : before.steps(before.site(place).parent))
      if (const LoopId loop = nest_.statements[before.step(step).statement].loop;
          loop != none && nest_.loops[loop].gate != none)
        return false;
    return true;
  }

  Sketch fused_at(const Sketch &sketch, NodeId place) {
    Sketch made = sketch.then(nest_, {place, edit::Fuse{}});
    return made && is_plain_fusion(*sketch.layout, place, *made.layout) && is_verified(nest_, made)
               ? made
               : Sketch{};
  }

  // Joins all that can be joined, from the outside in.
  Sketch fused() {
    Sketch sketch = source_;
    for (NodeId id = root_node; id < sketch.layout->node_count() && !limit_.reached();)
      if (Sketch made = fused_at(sketch, id))
        sketch = std::move(made);
      else
        ++id;
    return sketch;
  }

  // SKETCH with the loop at PLACE joined by the next, as few rows behind it as is legal.
  Sketch fused_behind(const Sketch &sketch, NodeId place) const {
    constexpr long most_shift = 3;
    for (long shift = 0; shift <= most_shift; shift++)
      if (Sketch made = sketch.then(nest_, {place, edit::Fuse{shift}});
          !made || is_verified(nest_, made))
        return made;
    return {};
  }

  // Whether the outermost loop only repeats sweeps of nests over the same arrays.
  bool is_time_loop() const {
    const Layout &layout = *source_.layout;
    const NodeId time(root_node + 1);
    const std::vector<NodeId> sweeps = layout.children(time);
    const std::vector<Stream> &streams = context_.streams();
    return layout.children(root_node).size() == 1 && layout.node(time).kind == Node::Kind::For &&
           std::all_of(sweeps.begin(), sweeps.end(),
                       [&](NodeId it) { return layout.node(it).height() > 1; }) &&
           std::all_of(nest_.loops.begin(), nest_.loops.end(),
                       [&](const Loop &it) {
                         return it.limits.empty() && it.gate == none && !is_triangular(nest_, it);
                       }) &&
           std::none_of(streams.begin(), streams.end(),
                        [](const Stream &it) { return it.dims & only(first_loop); });
  }

  // Runs several time steps in one sweep, each some rows behind the one before, while those rows
  // are in the cache.
  void add_wavefront() {
    if (context_.machine().is_small || !is_time_loop())
      return;
    const NodeId time(root_node + 1);
    const NodeId rows(time + 1);
    Sketch sketch = source_;
    while (sketch && sketch.layout->children(time).size() > 1)
      sketch = fused_behind(sketch, rows);
    std::optional<Context> context =
        sketch ? Context::rebound(context_, *sketch.layout, limit_) : std::nullopt;
    if (!context)
      return;
    const DimId steps = sketch.layout->node(time).dim;
    if (const long factor = skew_factor(*context, *sketch.layout, rows, steps)) {
      sketch = sketch.then(nest_, {rows, edit::Skew{steps, factor}});
      context = Context::rebound(context_, *sketch.layout, limit_);
    }
    const unsigned spared = sketch.layout->node(rows).height() - 1;
    sketch = sketch.then(nest_, {time, edit::Strip{tuning::time_tile}})
                 .then(nest_, {rows, edit::Sink{spared}});
    // The strip, the rows, and then the steps.
    if (context && sketch && is_verified(nest_, sketch))
      starts_.push_back({sketch, std::move(*context), NodeId(rows + 1), true});
  }

  const Context &context_;
  const Nest &nest_;
  const Sketch &source_;
  SolverLimit limit_;
  std::vector<Start> starts_;
};

} // namespace

bool is_verified(const Nest &nest, const Sketch &sketch) {
  SolverLimit limit({tuning::most_solver_steps / 10, tuning::most_solver_steps});
  const std::optional<Storage> storage = Storage::assign(nest, *sketch.layout);
  return storage && !verify(nest, *sketch.layout, *storage, limit);
}

std::vector<Start> other_starts(const Context &context, const Sketch &source) {
  return Starts(context, source).run();
}

} // namespace cleave
