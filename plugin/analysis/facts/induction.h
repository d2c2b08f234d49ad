// Proves loop invariants by induction, when a question first needs them.
//
// All guesses that hold on entry are assumed together. Any that one more trip can then break is
// dropped, until the rest keep each other true (Flanagan and Leino's Houdini, 2001).
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/encoder.h"
#include "analysis/facts/invariants.h"

namespace cleave::facts {

struct Knowledge;

// INVARIANT of the loop at HEADER: as it stands, or with ARRIVAL, as it will be after that edge.
Formula encode_invariant(Encoder &encoder, const Invariant &invariant, basic_block header,
                         edge arrival = nullptr);

class Induction {
public:
  explicit Induction(Knowledge &knowledge) : knowledge_(knowledge) {}

  // The invariants of the loop at HEADER, or null if `establish` has yet to find them. A loop whose
  // proof is under way has none, or the proof could assume its own result.
  const std::vector<Invariant> *invariants_of(basic_block header);
  void establish(basic_block header);

private:
  bool drop_broken(std::vector<Invariant> &candidates, edge arrival);

  Knowledge &knowledge_;
  std::map<int, std::vector<Invariant>> proved_; // By the index of the header.
  std::vector<basic_block> under_way_;           // The outermost proof first.
  // Loops that were proved without the invariants of another whose proof was under way. They are
  // forgotten afterwards, since they may then do better.
  std::vector<int> provisional_;
  unsigned times_withheld_ = 0;
};

} // namespace cleave::facts
