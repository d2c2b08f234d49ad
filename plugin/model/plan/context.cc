#include "model/plan/context.h"

#include <algorithm>

#include "model/domain.h"

namespace cleave {
namespace {

void bind_statement(const Nest &nest, const Layout &layout, StepId id, Statement &statement) {
  const Step &step = layout.step(id);
  const NodeId loop = layout.loop_around(layout.block_of(id));
  statement.loop = loop == none ? none : origin_of(layout.node(loop).dim);
  statement.index = step.bound(nest.statements[step.statement].index);
  statement.access.offset = step.bound(statement.access.offset);
  for (Affine &subscript : statement.access.subscripts)
    subscript = step.bound(subscript);
}

Nest view_of(const Nest &nest, const Layout &layout) {
  Nest view = nest;
  for (const NodeId id : layout.nodes()) {
    const Node &node = layout.node(id);
    if (node.kind != Node::Kind::For)
      continue;
    Loop &loop = view.loops[origin_of(node.dim)];
    const NodeId around = layout.loop_around(layout.site(id).parent);
    loop.parent = around == none ? none : origin_of(layout.node(around).dim);
    loop.lower = Affine::variable(loop.counter) - node.rows[0];
    loop.upper = Affine::variable(loop.counter) + node.rows[1];
    // Its limits follow, and have moved with it. Any rows after those are of one part only.
    const std::size_t limits = std::min(loop.limits.size(), node.rows.size() - 2);
    loop.limits.assign(node.rows.begin() + 2, node.rows.begin() + 2 + static_cast<long>(limits));
  }
  std::vector<LoopId> carriers(nest.variables);
  for (const StepId id : layout.steps()) {
    Statement &statement = view.statements[layout.step(id).statement];
    bind_statement(nest, layout, id, statement);
    if (statement.kind == Statement::Kind::Update)
      carriers[statement.variable] = statement.loop;
  }
  for (Statement &statement : view.statements)
    if (statement.accesses_variable())
      statement.carrier = carriers[statement.variable];
  return view;
}

// Finds the motions that go along the same rows as another, a few at a time or backwards.
void relate_pitches(Stream &stream, const std::vector<Polynomial> &pitches) {
  constexpr long most_steps = 4;
  for (Stream::Motion &motion : stream.motions)
    for (const Stream::Motion &other : stream.motions)
      for (long steps = -most_steps; steps <= most_steps && other.unit == other.pitch; steps++)
        if (other.pitch != motion.pitch &&
            pitches[motion.pitch] == pitches[other.pitch] * Polynomial(steps)) {
          motion.unit = other.pitch;
          motion.steps = std::abs(steps);
        }
}

} // namespace

std::optional<long> Stream::stride(DimId dim) const {
  for (const Motion &motion : motions)
    if (motion.dim == dim)
      return motion.bytes;
  return 0;
}

bool Stream::has_known_stride() const {
  return std::any_of(motions.begin(), motions.end(), [](const Motion &it) { return it.bytes; });
}

Context::Context(const Nest &nest, std::vector<Dependences> pieces, const Machine &machine)
    : nest_(&nest), pieces_(std::move(pieces)), machine_(machine) {
  analyse();
}

std::optional<Context> Context::rebound(const Context &source, const Layout &layout,
                                        SolverLimit &limit) {
  Context made = source;
  made.view_ = std::make_shared<const Nest>(view_of(source.nest(), layout));
  made.pieces_ = {find_dependences(*made.view_, {}, limit)};
  if (limit.reached())
    return std::nullopt;
  made.analyse();
  return made;
}

void Context::analyse() {
  // The flow of a value shows in the inputs of its user.
  const auto is_of_value = [](const Dependence &it) {
    return it.kind == Dependence::Kind::Scalar || it.kind == Dependence::Kind::Control;
  };
  for (Dependences &piece : pieces_)
    piece.erase(std::remove_if(piece.begin(), piece.end(), is_of_value), piece.end());
  find_varying();
  find_streams();
  usual_.clear();
  for (const StatementId id : nest_->statement_ids())
    usual_.push_back(diagonal_left_out(*nest_, id).has_value());
  find_gate_shares();
}

void Context::find_varying() {
  const Nest &nest = view();
  varies_.assign(nest.statements.size(), 0);
  // A load changes with the outermost loop in which an earlier iteration can store to it.
  for (const Dependences &piece : pieces_)
    for (const Dependence &it : piece)
      if (it.kind == Dependence::Kind::Flow)
        varies_[it.sink] |= it.less & -it.less;
  for (const StatementId id : nest.statement_ids()) {
    const Statement &statement = nest.statements[id];
    DimSet &dims = varies_[id];
    dims |= nest.loops_in(statement.index) | nest.loops_in(statement.access.offset);
    for (const StatementId input : statement.inputs())
      dims |= varies_[input];
    if (statement.has_effect() || statement.accesses_variable())
      dims = ~DimSet{0};
    dims &= nest.chain_set(statement.loop);
  }
}

void Context::find_streams() {
  struct Known {
    ObjectId object;
    Polynomial moving;             // The terms of the offset that hold a dimension.
    std::vector<Polynomial> fixed; // The others, for each row.
  };
  const Nest &nest = view();
  std::vector<Known> known;
  std::vector<Polynomial> pitches;
  streams_.clear();
  stream_of_.assign(nest.statements.size(), none);

  const auto new_stream = [&](const Access &access) {
    Stream stream;
    stream.object = access.object;
    stream.dims = nest.loops_in(access.offset);
    stream.size = access.size.to_double();
    for (const LoopId loop : nest.loop_ids()) {
      if (!(stream.dims & only(loop)))
        continue;
      const Polynomial step = access.offset.coefficient(nest.loops[loop].counter);
      const unsigned pitch = std::find(pitches.begin(), pitches.end(), step) - pitches.begin();
      if (pitch == pitches.size())
        pitches.push_back(step);
      const bool is_known = step.is_constant() && step.constant().fits_long();
      stream.motions.push_back({dim_of(loop),
                                is_known ? std::optional(step.constant().to_long()) : std::nullopt,
                                pitch});
    }
    relate_pitches(stream, pitches);
    return stream;
  };

  for (const StatementId id : nest.statement_ids()) {
    const Access &access = nest.statements[id].access;
    if (!access.affine())
      continue;
    Polynomial fixed = access.offset;
    for (const Loop &loop : nest.loops)
      if (fixed.mentions(loop.counter))
        fixed = fixed.substituted(loop.counter, 0);
    const Polynomial moving = access.offset - fixed;
    const auto same = std::find_if(known.begin(), known.end(), [&](const Known &it) {
      return it.object == access.object && it.moving == moving;
    });
    const unsigned number = stream_of_[id] = same - known.begin();
    if (same == known.end()) {
      known.push_back({access.object, moving, {}});
      streams_.push_back(new_stream(access));
    }
    std::vector<Polynomial> &rows = known[number].fixed;
    if (std::none_of(rows.begin(), rows.end(), [&](const Polynomial &row) {
          const Polynomial gap = row - fixed;
          return gap.is_constant() && abs(gap.constant()) < machine_.line_bytes;
        }))
      rows.push_back(fixed);
    streams_[number].rows = static_cast<double>(rows.size());
    streams_[number].is_written |= nest.statements[id].writes();
  }
}

void Context::find_gate_shares() {
  gate_shares_.assign(nest_->loops.size(), 1);
  for (const Statement &statement : nest_->statements)
    if (statement.loop != none && statement.predicate != none &&
        statement.predicate == nest_->loops[statement.loop].gate && statement.work.frequency > 0 &&
        !is_usual(statement.predicate) && statement.work.frequency < 1)
      gate_shares_[statement.loop] = statement.work.frequency;
}

const Dependences &Context::dependences(const Layout &layout, NodeId place) const {
  unsigned piece = 0;
  for (NodeId parent; piece + 1 < pieces_.size() && (parent = layout.site(place).parent) != none;
       place = parent)
    piece += layout.node(parent).kind == Node::Kind::Split && place != parent + 1;
  return pieces_[piece];
}

std::optional<long> Context::distance(const Dependence &dependence, DimId dim) const {
  return dependence.distance(view().loops[origin_of(dim)].depth);
}

std::optional<long> Context::stride(StatementId statement, DimId dim) const {
  const unsigned stream = stream_of_[statement];
  return stream == none ? std::nullopt : streams_[stream].stride(dim);
}

double Context::share(StatementId id) const {
  const Statement &statement = nest_->statements[id];
  if (statement.loop == none || statement.predicate == none || is_usual(statement.predicate))
    return 1;
  return std::min(1.0, statement.work.frequency / gate_shares_[statement.loop]);
}

} // namespace cleave
