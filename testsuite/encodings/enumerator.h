// Solves a problem by trying every value of each variable, without the prover's own solver.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "analysis/facts/problem.h"

namespace cleave::encodings {

class Enumerator {
public:
  using IsWanted = std::function<bool(long)>;

  // The first variables of PROBLEM are its inputs.
  Enumerator(const facts::Problem &problem, const facts::Value &result);

  // Whether some solution that starts with INPUTS has a result that IS_WANTED.
  bool admits(const std::vector<long> &inputs, const IsWanted &is_wanted);

private:
  using Variables = std::uint64_t; // A bit for each.

  // A formula in machine integers.
  struct Constraint {
    facts::Formula::Kind kind = facts::Formula::Kind::Zero;
    long constant = 0;
    std::vector<std::pair<unsigned, long>> terms;
    std::vector<Constraint> parts;
    Variables variables = 0;
  };

  static Constraint lowered(const Affine &form);
  static Constraint lowered(const facts::Formula &formula);
  static unsigned count_of(const Constraint &constraint);
  long value_of(const Constraint &form) const;
  bool holds(const Constraint &constraint) const;
  std::optional<Variables> extend(unsigned fixed, unsigned inputs, const IsWanted &is_wanted);

  std::vector<std::pair<long, long>> ranges_;
  std::vector<std::vector<Constraint>> by_count_;
  Constraint result_;
  std::vector<long> point_;
};

} // namespace cleave::encodings
