#include "analysis/lift/readable.h"

#include "analysis/lift/alias.h"
#include "analysis/lift/checks.h"
#include "analysis/lift/effects.h"

namespace cleave {
namespace {

// Whether VALUE comes from the distance between BASE and another pointer, as a vector's size does.
bool measures(tree value, tree base, unsigned depth = 0) {
  constexpr unsigned most_depth = 4;
  const std::optional<Operation> operation = read_operation(value);
  if (!operation || depth > most_depth)
    return false;
  if (operation->kind == Operation::Kind::Distance)
    return operation->second() == base;
  return std::any_of(operation->begin(), operation->end(),
                     [&](tree operand) { return measures(operand, base, depth + 1); });
}

class Reader {
public:
  Reader(const Need &need, const Region &region, Forms &forms, Conditions &conditions,
         const Nest &nest, Assumptions &assumptions)
      : need_(need), region_(region), forms_(forms), conditions_(conditions), nest_(nest),
        assumptions_(assumptions) {}

  std::optional<ScannedRange> run(bool assume) {
    const Where here = conditions_.where(need_.block);
    if (!need_.subject || nest_.symbols[*need_.subject].origin != Symbol::Origin::Pitch)
      return range_over(here, assume);
    // A new loop may load the pointer to a row whether or not a test lets it use the row.
    const bool is_for_next = is_rotated(here);
    std::optional<ScannedRange> range =
        range_over({here.loop, is_for_next ? only(here.loop) : 0, {}}, assume);
    if (range)
      range->stops_short = is_for_next;
    return range;
  }

private:
  // Whether the load is among those that GCC has moved from the top of an iteration to the end of
  // the one before.
  bool is_rotated(const Where &here) const {
    return (here.before_last & only(here.loop)) &&
           need_.block == region_.loops[here.loop].loop->latch &&
           need_.value.mentions(nest_.loops[here.loop].counter);
  }

  std::optional<ScannedRange> range_over(const Where &here, bool assume) {
    const std::optional<Polynomial> first = assumptions_.least(need_.value, here);
    const std::optional<Polynomial> last = assumptions_.greatest(need_.value, here);
    if (!first || !last || (has_check_on_data() && !has_known_length()))
      return std::nullopt;
    find_witnesses();
    if (!is_reached(*first, -1, assume) || !is_reached(*last, 1, assume))
      return std::nullopt;
    return ScannedRange{need_, *first, *last, false};
  }

  // A load from the same array, in iterations that are known exactly.
  struct Witness {
    Polynomial offset;
    Where where;
  };

  void find_witnesses() {
    for (gimple *load : accesses_in(region_)) {
      basic_block block = gimple_bb(load);
      if (gimple_vdef(load) ||
          !types_compatible_p(TREE_TYPE(reference_of(load)), TREE_TYPE(reference_of(need_.load))))
        continue;
      const MaybeForm place = forms_.address(reference_of(load), block);
      if (place && place->base == need_.base && forms_.is_plain(*place) &&
          has_constant_strides(place->value) && conditions_.where(block).is_exact &&
          conditions_.meet(place->needs, false))
        witnesses_.push_back({place->value, conditions_.where(block)});
    }
  }

  bool has_constant_strides(const Polynomial &offset) const {
    return std::all_of(nest_.loops.begin(), nest_.loops.end(), [&](const Loop &loop) {
      return offset.coefficient(loop.counter).is_constant();
    });
  }

  // Whether the original reads at or beyond END: above it if SIGN is 1, below it if that is -1.
  bool is_reached(const Polynomial &end, int sign, bool assume) {
    const auto shows = [&](const Witness &witness, bool by_guard) {
      Piece corner = assumptions_.at_corner(witness.offset * Polynomial(sign), witness.where);
      corner.rows.push_back(corner.value - end * Polynomial(sign));
      return assumptions_.tentatively([&] {
        return std::all_of(corner.rows.begin(), corner.rows.end(), [&](const Polynomial &row) {
          return by_guard ? assumptions_.require(row, {}) : assumptions_.proves(row, {});
        });
      });
    };
    for (const bool by_guard : {false, true})
      for (const Witness &witness : witnesses_)
        if ((assume || !by_guard) && shows(witness, by_guard))
          return true;
    return false;
  }

  std::vector<SignTest> tests_of(const Event &event) {
    if (!event.taken)
      return {};
    return conditions_.comparisons(event.taken).value_or(std::vector<SignTest>{});
  }

  // The guard decides such a check by a scan, so it scans before it knows that the check passes.
  bool has_check_on_data() {
    return std::any_of(region_.events.begin(), region_.events.end(), [&](const Event &event) {
      if (event.kind != Event::Kind::Check)
        return false;
      const std::optional<std::vector<SignTest>> demands = demands_of(event, forms_, conditions_);
      return !demands || needs_scan(*demands, forms_);
    });
  }

  // The original may then stop short of the array's end. That end is there all the same if the
  // program itself compares the index with the array's length.
  bool has_known_length() {
    for (const Event &event : region_.events)
      for (const SignTest &test : tests_of(event))
        if (limits_index(test.form.value) && compares_with_length(event.statement()))
          return true;
    return false;
  }

  // Whether VALUE has all that the offset varies with.
  bool limits_index(const Polynomial &value) const {
    const std::vector<Variable> variables = need_.value.variables();
    return nest_.is_plain(value) &&
           std::all_of(variables.begin(), variables.end(),
                       [&](Variable variable) { return value.mentions(variable); });
  }

  bool compares_with_length(gimple *test) {
    for (tree name : names_used_by(test)) {
      const MaybeForm form = forms_.of(name, gimple_bb(test));
      if (measures(name, need_.base) || (form && form->base == need_.base))
        return true;
    }
    return false;
  }

  const Need &need_;
  const Region &region_;
  Forms &forms_;
  Conditions &conditions_;
  const Nest &nest_;
  Assumptions &assumptions_;
  std::vector<Witness> witnesses_;
};

} // namespace

std::optional<ScannedRange> readable_range(const Need &need, bool assume, const Region &region,
                                           Forms &forms, Conditions &conditions, const Nest &nest,
                                           Assumptions &assumptions) {
  return Reader(need, region, forms, conditions, nest, assumptions).run(assume);
}

} // namespace cleave
