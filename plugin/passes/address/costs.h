// What addresses cost on the target: in bytes when optimizing for size, otherwise in instructions.
//
// GCC is asked which addresses are legal, how many instructions a constant takes, how long an x86
// address is and which registers a call preserves. It does not know the reach of the 16-bit Thumb-2
// and RISC-V encodings, which the assembler chooses, so those rules are stated here.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// The cost of putting a value in a register.
struct Price {
  double code = 0;
  // A literal pool entry, paid once however many instructions of the function load it.
  double literal = 0;

  double total() const { return code + literal; }
};

// How many general registers some stretch of code needs.
struct RegisterDemand {
  int live = 0;
  int across_calls = 0;

  void include(RegisterDemand other) {
    live = std::max(live, other.live);
    across_calls = std::max(across_calls, other.across_calls);
  }
};

class AddressCosts {
public:
  // For the current function, which must be in RTL.
  explicit AddressCosts(bool for_speed);

  // Null if the target has wide enough registers, and an allocator flexible enough, to hold bases.
  // Otherwise a clause that says which it lacks.
  static const char *what_target_lacks();

  bool for_speed() const { return for_speed_; }

  // A register that stands for a base that does not exist yet.
  rtx some_register() const { return some_register_; }

  // BASE plus OFFSET, for questions only: it is shared. GCC frees no RTL until the pass has ended,
  // and a search asks about the same sums many times.
  rtx trial_sum(rtx base, HOST_WIDE_INT offset) const;

  // Setting a register to SOURCE: a constant, or one operation on registers.
  Price of_value(rtx source) const;

  // What ADDRESS adds to the cheapest form of INSN, which accesses it in MODE.
  double of_access(const rtx_insn *insn, machine_mode mode, rtx address) const;

  // The prologue and epilogue of a function whose greatest demand is PEAK.
  double of_saving_registers(RegisterDemand peak, bool makes_calls) const;

  // The spills to expect from a base with USES uses, if it brings the demand to DEMAND. One that is
  // INVARIANT can be recomputed instead.
  double of_crowding(RegisterDemand demand, size_t uses, bool invariant) const;

  // The chance that a base gets a register for which there are no short encodings.
  double risk_of_long_encodings(RegisterDemand demand) const;

  // The least expected saving that outweighs the chance effects of a change on register allocation.
  static constexpr double margin = 2;

private:
  Price of_constant(rtx constant) const;
  Price of_addition(rtx base, HOST_WIDE_INT addend) const;
  double immediate_addition_bytes(rtx base, HOST_WIDE_INT addend) const;
  double of_operation(rtx source) const;

  bool for_speed_;
  rtx some_register_;
  mutable std::map<std::pair<rtx, HOST_WIDE_INT>, rtx> sums_;
  // The registers that can be a base: those that calls clobber, and those that they preserve.
  int scratch_registers_ = 0;
  int saved_registers_ = 0;
};

} // namespace cleave
