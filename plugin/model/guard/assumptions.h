// What the model takes for granted. Each assumption is proved, or becomes a term of the guard.
//
// "u + 1 does not wrap in any iteration" is a polynomial that must be nonnegative over a domain.
// If the solver cannot show that, the polynomial's least value over the domain, which depends on
// inputs alone, is tested at run time, and is a fact from then on.
#pragma once

#include "model/solver_limit.h"
#include "model/piecewise.h"

namespace cleave {

// The iterations over which something must hold.
struct Where {
  LoopId loop = none;        // All of this loop and those around it,
  LoopSet before_last = 0;   // but for the last iteration of these,
  std::vector<Affine> facts; // and only where these are nonnegative.
  bool is_exact = true;      // If not, some further test is left out.
};

// The bytes from the least of `starts` up to the greatest of `ends`, counted from an object, or
// from each of its rows if it is a RowTable.
struct Extent {
  ObjectId object = none;
  std::vector<Polynomial> starts, ends;
  // Unless this is zero, they are a block of a wider matrix: each byte is a multiple of it away
  // from one between the least of `lefts` and the greatest of `rights`.
  Polynomial pitch;
  std::vector<Polynomial> lefts, rights;
};

struct GuardTerm {
  enum class Kind {
    Branch,      // The lifter's invariant branch number `subject` goes the expected way.
    Bounded,     // Input `subject` lies between `least` and `most`.
    Nonnegative, // `value` >= 0.
    Apart,       // `first` and `second` share no byte.
    Distinct,    // No two rows of `first` share a byte.
    Points,      // The pointer at byte `value` of the table of `first` is to `second`.
  };
  Kind kind = Kind::Nonnegative;
  unsigned subject = none;
  Integer least, most;
  Polynomial value;
  Extent first, second;
  Polynomial effort;       // For a test of rows: about how many iterations the nest has.
  bool goes_first = false; // Later terms may load what the original does only if this one holds.
};

class Assumptions {
public:
  Assumptions(Nest &nest, SolverLimit &limit) : nest_(nest), limit_(limit) {}

  // Whether VALUE >= 0 follows from the domain and the facts alone.
  bool proves(const Polynomial &value, const Where &where);
  // Makes VALUE >= 0 hold. False if that cannot be tested, or the test could never pass.
  bool require(const Polynomial &value, const Where &where);
  // Makes LEAST <= VALUE <= MOST hold.
  bool require_within(const Polynomial &value, const Integer &least, const Integer &most,
                      const Where &where);
  // Adds a term as it is. Terms are tested in the order in which they come.
  void add(GuardTerm term) { terms_.push_back(std::move(term)); }

  // The terms so far go ahead of any that come later.
  void keep_first();

  // A bound on VALUE over WHERE, in inputs alone. May require the signs of symbolic strides.
  std::optional<Polynomial> greatest(const Polynomial &value, const Where &where);
  std::optional<Polynomial> least(const Polynomial &value, const Where &where);
  // Values of which the greatest is such a bound, where VALUE may be piecewise.
  std::optional<std::vector<Polynomial>> upper_bounds(const Polynomial &value, const Where &where);
  // What the affine VALUE is in a corner of WHERE at which it is large, and rows that are
  // nonnegative if that corner belongs to WHERE.
  Piece at_corner(const Polynomial &value, const Where &where) const;

  // A loop that the source does not keep within `few` iterations, but the assumptions do; or none.
  static constexpr unsigned few = 2;
  LoopId short_loop();

  // Runs ATTEMPT, and forgets what it required unless it returns true.
  template <typename Attempt> bool tentatively(Attempt attempt) {
    const std::size_t count = terms_.size();
    const std::size_t known = assumed_.size();
    if (attempt())
      return true;
    terms_.resize(count);
    assumed_.resize(known);
    return false;
  }

  // Makes the terms so far into facts of the nest, for the dependence tests.
  void publish();
  const std::vector<GuardTerm> &terms() const { return terms_; }

private:
  // Whether HOLDS does for each piece of VALUE, in the iterations that have it.
  template <typename Test> bool each_piece(const Polynomial &value, const Where &where, Test holds);
  Polynomial end_of(LoopId id, int sign, const Polynomial &value, const Where &where) const;

  Nest &nest_;
  SolverLimit &limit_;
  std::vector<GuardTerm> terms_;
  std::vector<Affine> assumed_; // The terms that are not yet among the nest's facts.
};

} // namespace cleave
