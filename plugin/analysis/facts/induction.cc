#include "gcc/gcc.h"

#include "analysis/facts/induction.h"
#include "analysis/facts/refuter.h"

namespace cleave::facts {
namespace {

// Bounds the recursion through a run of loops, each of which starts where the last one ended.
constexpr unsigned most_nested_proofs = 6;
// One hopeless guess must leave steps for the rest.
constexpr unsigned long steps_per_guess = 2000;

} // namespace

Formula encode_invariant(Encoder &encoder, const Invariant &invariant, basic_block header,
                         edge arrival) {
  Value sum = Value::constant(invariant.constant);
  for (const auto &[value, coefficient] : invariant.terms) {
    const gphi *phi = phi_of(value);
    const bool changes = arrival && phi && gimple_bb(phi) == header;
    sum = sum +
          encoder.exact(changes ? gimple_phi_arg_def(phi, arrival->dest_idx) : value) * coefficient;
  }
  if (invariant.per_trip != 0 && (!arrival || is_back_edge(arrival))) {
    const Value factor =
        invariant.trip_factor ? encoder.exact(invariant.trip_factor) : Value::constant(1);
    const Value so_far = encoder.problem().multiply(encoder.trips(header), factor);
    sum = sum + (arrival ? so_far + factor : so_far) * invariant.per_trip;
  }
  return at_least(sum, 0);
}

const std::vector<Invariant> *Induction::invariants_of(basic_block header) {
  static const std::vector<Invariant> none;
  if (const auto found = proved_.find(header->index); found != proved_.end())
    return &found->second;
  if (under_way_.size() < most_nested_proofs &&
      std::find(under_way_.begin(), under_way_.end(), header) == under_way_.end())
    return nullptr;
  if (header != under_way_.back())
    ++times_withheld_;
  return &none;
}

// Removes the CANDIDATES that are not proved to hold after ARRIVAL. Returns whether there were any.
bool Induction::drop_broken(std::vector<Invariant> &candidates, edge arrival) {
  basic_block header = arrival->dest;
  const bool comes_back = is_back_edge(arrival);
  Refuter refuter(knowledge_, knowledge_.context.facts_on(arrival));
  Encoder &encoder = refuter.encoder();
  if (comes_back)
    for (const Invariant &candidate : candidates)
      encoder.problem().require(encode_invariant(encoder, candidate, header));
  const auto is_broken = [&](const Invariant &candidate) {
    if (!comes_back && candidate.holds_on_entry)
      return false;
    const Refuter::Scope scope(refuter);
    return !refuter.refutes(!encode_invariant(encoder, candidate, header, arrival),
                            steps_per_guess);
  };
  const std::size_t before = candidates.size();
  candidates.erase(std::remove_if(candidates.begin(), candidates.end(), is_broken),
                   candidates.end());
  return candidates.size() < before;
}

void Induction::establish(basic_block header) {
  const unsigned withheld_before = times_withheld_;
  under_way_.push_back(header);
  std::vector<Invariant> candidates = guess_invariants(header, knowledge_.names);
  for (edge way : header->preds)
    if (!is_back_edge(way))
      drop_broken(candidates, way);
  for (bool dropped = true; dropped;) {
    dropped = false;
    for (edge way : header->preds)
      if (is_back_edge(way))
        dropped |= drop_broken(candidates, way);
  }
  under_way_.pop_back();
  if (under_way_.empty()) {
    for (const int index : provisional_)
      proved_.erase(index);
    provisional_.clear();
  } else if (times_withheld_ != withheld_before) {
    provisional_.push_back(header->index);
  }
  proved_[header->index] = std::move(candidates);
}

} // namespace cleave::facts
