#include "emit/trips.h"

namespace cleave {
namespace {

// With fewer, a loop's latch would seem never to run.
constexpr double fewest_trips = 2;
constexpr double fewest_guessed_trips = 8;
constexpr double most_guessed_trips = 1000;

} // namespace

bool is_profile_measured() { return profile_status_for_fn(cfun) == PROFILE_READ; }

Trips::Trips(const Region &region) {
  for (const auto &original : region.loops) {
    const double trips = static_cast<double>(expected_loop_iterations_unbounded(original.loop)) + 1;
    trips_.push_back(is_profile_measured()
                         ? std::max(trips, fewest_trips)
                         : std::clamp(trips, fewest_guessed_trips, most_guessed_trips));
  }
}

void Trips::in_strips(LoopId loop, unsigned width, double guess,
                      const std::function<void(double)> &emit) {
  if (!is_profile_measured())
    return emit(guess);
  const double whole = trips_[loop];
  trips_[loop] = std::clamp<double>(width, fewest_trips, whole);
  emit(std::max(whole / width, fewest_trips));
  trips_[loop] = whole;
}

} // namespace cleave
