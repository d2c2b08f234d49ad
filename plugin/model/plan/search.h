// Makes candidates from edits, prices them, and tells which of two is better. The moves that use it
// are in moves.h.
#pragma once

#include <limits>

#include "model/plan/estimate.h"
#include "model/schedule/edit.h"

namespace cleave {

// An edit that has been made, with the dimension of the loop that it was made to.
struct Change {
  Edit edit;
  DimId dim;
};

// A schedule and how it came about. It need not be legal.
struct Sketch {
  std::shared_ptr<const Layout> layout; // Null once an edit did not fit.
  std::vector<Change> changes;

  explicit operator bool() const { return layout != nullptr; }
  Sketch then(const Nest &nest, Edit edit) const;
};

struct Candidate {
  static constexpr double impossible = std::numeric_limits<double>::infinity();

  Sketch sketch;
  std::shared_ptr<const Estimate> estimate; // Null if it is impossible.
  std::vector<double> cycles;               // By scenario.
  double score = impossible;                // The lower the better.
  unsigned long stack_bytes = 0;

  explicit operator bool() const { return estimate != nullptr; }
  const Layout &layout() const { return *sketch.layout; }
};

// What all candidates for one nest are measured against.
struct Terms {
  std::vector<Scenario> scenarios;
  std::vector<double> stock_cycles = {}; // By scenario; empty while those are being found.
  double most_instructions = Candidate::impossible;
  bool is_forced = false; // A candidate need not pay.
  double dearness = 1;    // Of an instruction, against one in a function's only nest of two loops.
  unsigned long buffer_bytes = 0;
  unsigned long frame_bytes = 0; // For buffers and spills together.
  unsigned long effort = 0;      // Steps that may still be priced.
  std::string *log = nullptr;    // Gets a line for each candidate, unless it is null.
};

// Why the candidates that were tried did not win.
struct Setbacks {
  const Dependence *obstacle = nullptr; // That the first illegal one broke.
  bool lacked_stack = false;
  bool were_too_large = false;
  double best_cycles = Candidate::impossible; // Of those that were possible, at the usual size.
};

class Search {
public:
  Search(const Context &context, Terms &terms) : context_(context), terms_(terms) {}

  const Context &context() const { return context_; }
  const Nest &nest() const { return context_.nest(); }
  unsigned long buffer_bytes() const { return terms_.buffer_bytes; }
  bool is_spent() const { return terms_.effort == 0; }

  // Narrows the strips of SKETCH until its buffers fit.
  Candidate price(Sketch sketch);
  // Replaces BEST by RIVAL if that is better by enough. Returns whether it did.
  bool offer(Candidate &best, Candidate rival);

  Setbacks &setbacks() { return setbacks_; }

private:
  std::optional<Storage> fit_stack(Sketch &sketch);
  Candidate reject(Sketch sketch, const std::string &why);
  double score_of(const Candidate &candidate) const;
  void log(const Candidate &candidate);

  const Context &context_;
  Terms &terms_;
  Setbacks setbacks_;
  struct {
    double score = Candidate::impossible, cycles = Candidate::impossible;
  } leader_; // Of the candidates in the log.
};

} // namespace cleave
