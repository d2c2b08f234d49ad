#include "analysis/lift/prefix.h"

#include "analysis/lift/rehearsal.h"

namespace cleave {
namespace {

// With fewer iterations left than this, the original finishes without trying the guard again.
constexpr long shortest_rest = 16;

class PrefixCounter {
public:
  PrefixCounter(const Region &region, Symbols &symbols, Forms &forms, Conditions &conditions)
      : region_(region), symbols_(symbols), forms_(forms), conditions_(conditions),
        counter_(symbols.nest().loops[first_loop].counter) {}

  std::optional<Prefix> run() {
    for (edge kept : region_.stops)
      if (!add_stop(kept))
        return std::nullopt;
    for (const Ring &ring : region_.rings)
      if (!(ring.kept ? add_length(ring) : add_remainder(ring)))
        return std::nullopt;
    if (limits_.empty())
      return std::nullopt;
    prefix_.count = symbols_.least(limits_);
    // The original must be left at least one iteration that passes every stop.
    if (const unsigned group = region_.group) {
      const Polynomial spared = Polynomial::variable(prefix_.count) - Polynomial(1);
      const Polynomial count = symbols_.floor(spared, group) * Polynomial(group);
      prefix_.count = symbols_.least({count});
      prefix_.demands.push_back(Polynomial::variable(prefix_.count) - Polynomial(group));
    }
    return prefix_;
  }

private:
  // Keeps VALUE nonnegative throughout the prefix.
  bool add_row(const Polynomial &value) {
    const Nest &nest = symbols_.nest();
    const Polynomial pace = -value.coefficient(counter_);
    if (!nest.is_plain(value) || nest.loops_in(pace))
      return false;
    if (pace.terms().empty() || pace.terms().rbegin()->second < 0) {
      prefix_.demands.push_back(value);
      return true;
    }
    const std::optional<Polynomial> last = symbols_.divide(value.substituted(counter_, 0), pace);
    if (!last)
      return false;
    prefix_.demands.push_back(pace - Polynomial(1));
    limits_.push_back(*last + Polynomial(1));
    return true;
  }

  bool add_stop(edge kept) {
    const std::optional<std::vector<SignTest>> tests = conditions_.comparisons(kept);
    if (!tests)
      return false;
    const std::size_t known = limits_.size();
    for (const SignTest &test : *tests) {
      Polynomial value = test.form.value;
      if (test.unequal && !value.mentions(counter_))
        return false;
      // Not to have come as far as a value is one way to differ from it.
      if (test.unequal)
        value = (value.coefficient(counter_).terms().rbegin()->second > 0 ? -value : value) -
                Polynomial(1);
      if (!add_row(value))
        return false;
      prefix_.needs.insert(test.form.needs.begin(), test.form.needs.end());
    }
    if (!region_.rings.empty() && loop_exits_from_bb_p(region_.root, kept->src))
      for (std::size_t i = known; i < limits_.size(); i++)
        prefix_.demands.push_back(limits_[i] - Polynomial(shortest_rest));
    return true;
  }

  bool demand_length(const MaybeForm &length, const Integer &step) {
    if (!length || !forms_.is_plain(*length) || symbols_.nest().loops_in(length->value))
      return false;
    prefix_.needs.insert(length->needs.begin(), length->needs.end());
    prefix_.demands.push_back(length->value - Polynomial(step * (shortest_ring - 1)));
    return true;
  }

  // A ring that wraps by a subtraction is taken to begin at zero.
  bool add_length(const Ring &ring) {
    basic_block block = ring.kept->src;
    if (region_.defines(ring.restart))
      return ring.step > 0 && is_integer(TREE_TYPE(ring.end)) &&
             demand_length(forms_.exact(ring.end, block), ring.step);
    if (POINTER_TYPE_P(TREE_TYPE(ring.end)) != POINTER_TYPE_P(TREE_TYPE(ring.restart)))
      return false;
    const MaybeForm length = ring.step < 0 ? forms_.difference(ring.restart, ring.end, block)
                                           : forms_.difference(ring.end, ring.restart, block);
    return demand_length(length, abs(ring.step));
  }

  bool add_remainder(const Ring &ring) {
    basic_block block = gimple_bb(SSA_NAME_DEF_STMT(ring.name));
    const MaybeForm position = forms_.of(ring.name, block);
    const MaybeForm last = forms_.exact(ring.end, block);
    if (!position || !forms_.is_plain(*position) || !demand_length(last, 1))
      return false;
    prefix_.needs.insert(position->needs.begin(), position->needs.end());
    // Only a run of low bits takes a remainder, and C's of a negative number is negative.
    if (ring.is_mask)
      prefix_.demands.push_back(-symbols_.stray_bits(last->value));
    else if (!add_row(forms_.exact(ring.unwrapped, block)->value))
      return false;
    return add_row(position->value) &&
           add_row(last->value - position->value - Polynomial(ring.is_mask ? 0 : 1));
  }

  const Region &region_;
  Symbols &symbols_;
  Forms &forms_;
  Conditions &conditions_;
  Variable counter_;
  std::vector<Polynomial> limits_;
  Prefix prefix_;
};

} // namespace

std::optional<Prefix> count_prefix(const Region &region, Invariants &invariants, Symbols &symbols,
                                   Forms &forms, Conditions &conditions) {
  if (!region.is_rehearsed())
    return PrefixCounter(region, symbols, forms, conditions).run();
  if (!slice_for(region, invariants, {}))
    return std::nullopt;
  return Prefix{symbols.rehearsed_count(), {}, {}};
}

} // namespace cleave
