// What the planner and the cost model read about one nest, in terms of dimensions.
//
// Fusion and skewing change how counters are bound, and so need a new context. Every other edit
// only rearranges the dimensions, and keeps it.
#pragma once

#include "model/dependence/dependence.h"
#include "model/machine.h"
#include "model/schedule/layout.h"

namespace cleave {

// Accesses to one object that move in step.
struct Stream {
  struct Motion {
    DimId dim;
    std::optional<long> bytes; // In one iteration; empty if it is known only at run time.
    unsigned pitch;            // Equal for equal distances.
    // The distance is `steps` times that of the pitch `unit`, which moves the stream too.
    unsigned unit = pitch, steps = 1;
  };
  ObjectId object;
  std::vector<Motion> motions;
  DimSet dims = 0;
  double size = 0;
  double rows =
      1; // Distinct places at which it is accessed in one iteration, a line or more apart.
  bool is_written = false;

  // Zero for a dimension that does not move it.
  std::optional<long> stride(DimId dim) const;
  bool has_known_stride() const;
};

class Context {
public:
  // For the nest as written. PIECES are its dependences, or those within each piece of a split
  // range.
  Context(const Nest &nest, std::vector<Dependences> pieces, const Machine &machine);
  // For LAYOUT, whose loops are serial and have one bound at each end. Empty if LIMIT is reached.
  static std::optional<Context> rebound(const Context &source, const Layout &layout,
                                        SolverLimit &limit);

  const Nest &nest() const { return *nest_; }
  // The nest as it would have been written with the dimensions for its counters.
  const Nest &view() const { return view_ ? *view_ : *nest_; }
  const Machine &machine() const { return machine_; }

  // Those through memory and carried variables, among the steps of the piece that holds PLACE.
  const Dependences &dependences(const Layout &layout, NodeId place) const;
  // The distance of DEPENDENCE in DIM, if that is a constant.
  std::optional<long> distance(const Dependence &dependence, DimId dim) const;

  // The dimensions that can change the value of STATEMENT.
  DimSet varies(StatementId statement) const { return varies_[statement]; }
  const std::vector<Stream> &streams() const { return streams_; }
  // The number of the stream of STATEMENT; none unless it is an affine access.
  unsigned stream_of(StatementId statement) const { return stream_of_[statement]; }
  std::optional<long> stride(StatementId statement, DimId dim) const;
  // The share of its loop's iterations in which STATEMENT runs, once the loop's gate is passed; and
  // the share of its runs in which the gate of DIM's loop is.
  double share(StatementId statement) const;
  double gate_share(DimId dim) const { return gate_shares_[dim]; }
  // Whether PREDICATE is known to hold in nearly all iterations.
  bool is_usual(StatementId predicate) const { return usual_[predicate]; }

private:
  void analyse();
  void find_varying();
  void find_streams();
  void find_gate_shares();

  const Nest *nest_;
  std::shared_ptr<const Nest> view_;
  std::vector<Dependences> pieces_;
  Machine machine_;
  std::vector<DimSet> varies_;
  std::vector<Stream> streams_;
  std::vector<unsigned> stream_of_;
  std::vector<double> gate_shares_;
  std::vector<bool> usual_;
};

// Whether DEPENDENCE can hold between instances that agree in the dimensions OPEN.
inline bool is_active(const Dependence &dependence, DimSet open) {
  return !((dependence.less ^ dependence.greater) & open);
}

} // namespace cleave
