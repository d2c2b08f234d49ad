// A cursor is a header PHI that some comparison depends on. With p0 for the start of cursor p and t
// for the trips so far, the guesses are:
//
//   its steps lie in [a, b]         a*t <= p - p0 <= b*t          i += 2;  if (keep) w++;
//   its step is a fixed value s     p - p0 == s*t                 row += stride;
//   its steps are unknown           p >= p0,  p <= p0             hi = mid;
//   it is compared with n           p <= n,  p < n,  and back     while (i != last)
//   it is compared with cursor q    p <= q,  p < q,  and back     while (lo < hi)
//   it may move with cursor q       p - p0 <= q - q0, and so on   at += n;  left -= n;

#include "gcc/gcc.h"

#include "analysis/facts/context.h"
#include "analysis/facts/implicit.h"
#include "analysis/facts/invariants.h"
#include "analysis/facts/library.h"
#include "gcc/blocks.h"

namespace cleave::facts {
namespace {

constexpr unsigned most_cursors = 5;
constexpr unsigned most_bounds = 3;
constexpr unsigned longest_use_chain = 5;
constexpr unsigned most_step_definitions = 32;
// The encoder's bound on trips is far beyond the reach of a cursor this wide.
constexpr unsigned widest_cursor = 64;

// Something that a cursor, plus OFFSET, is compared with.
struct Bound {
  tree value;
  Integer offset;
};

struct Cursor {
  tree name = NULL_TREE;
  tree start = NULL_TREE;     // Null if the loop has several entries.
  std::optional<Range> steps; // What one trip adds, if that is always a constant.
  tree stride = NULL_TREE;    // What one trip adds, if that is one value from before the loop.
  int stride_sign = 1;
  std::vector<Bound> bounds;
  std::set<const gimple *> comparisons; // Only for membership.

  bool has_one_step() const { return stride || (steps && steps->low == steps->high); }
  // Whether it might move in DIRECTION, 1 or -1.
  bool may_move(int direction) const {
    return !steps || (direction > 0 ? steps->high : steps->low).sign() == direction;
  }
};

// An order on values that is the same from one run to the next.
std::pair<unsigned, Integer> rank_of(tree value) {
  if (TREE_CODE(value) == SSA_NAME)
    return {SSA_NAME_VERSION(value), 0};
  Integer offset;
  if (TREE_CODE(value) == INTEGER_CST)
    return {UINT_MAX, integer_of(value)};
  address_base(value, offset);
  return {UINT_MAX - 1, offset};
}

class Guesser {
public:
  Guesser(basic_block header, Names &names) : header_(header), names_(names) {}

  std::vector<Invariant> run() {
    std::vector<Cursor> cursors;
    for (gphi_iterator at = gsi_start_phis(header_); !gsi_end_p(at); gsi_next(&at))
      if (cursors.size() < most_cursors)
        if (std::optional<Cursor> cursor = describe(at.phi()))
          cursors.push_back(std::move(*cursor));
    for (std::size_t i = 0; i < cursors.size(); ++i) {
      guess_movement(cursors[i]);
      guess_bounds(cursors[i]);
      for (std::size_t j = 0; j < i; ++j)
        guess_pair(cursors[j], cursors[i]);
    }
    return std::move(guesses_);
  }

private:
  // Whether VALUE is fixed before the loop starts.
  bool is_outside(tree value) const {
    if (!is_tracked(value))
      return false;
    return TREE_CODE(value) == SSA_NAME ? is_defined_above(value, header_)
                                        : is_gimple_min_invariant(value);
  }

  std::optional<Cursor> describe(gphi *phi) {
    Cursor cursor;
    cursor.name = gimple_phi_result(phi);
    if (!is_tracked(cursor.name) || TYPE_PRECISION(TREE_TYPE(cursor.name)) > widest_cursor)
      return std::nullopt;
    // An invariant would say that what it is given fits its type.
    if (is_speculative_phi(cursor.name))
      return std::nullopt;
    tree next = NULL_TREE;
    for (edge way : header_->preds) {
      tree argument = PHI_ARG_DEF_FROM_EDGE(phi, way);
      if (!is_tracked(argument))
        return std::nullopt;
      if (is_back_edge(way))
        next = argument;
    }
    // A pointer that walks a list keeps no order.
    if (POINTER_TYPE_P(TREE_TYPE(next)) && !phi_of(next) && !names_.operation_of(next) &&
        !guarantee_of(next))
      return std::nullopt;
    follow_uses(cursor);
    if (cursor.comparisons.empty())
      return std::nullopt;
    if (edge entry = entry_edge(header_); entry && is_outside(PHI_ARG_DEF_FROM_EDGE(phi, entry)))
      cursor.start = PHI_ARG_DEF_FROM_EDGE(phi, entry);
    unsigned visits_left = most_step_definitions;
    cursor.steps = steps_through(phi, cursor.name, visits_left);
    find_stride(cursor, next);
    return cursor;
  }

  // The constants by which VALUE can exceed CURSOR.
  std::optional<Range> steps_to(tree value, tree cursor, unsigned &visits_left) const {
    if (value == cursor)
      return Range{0, 0};
    if (visits_left == 0)
      return std::nullopt;
    --visits_left;
    if (gphi *phi = phi_of(value); phi && !entry_edge(gimple_bb(phi)))
      return gimple_bb(phi) == header_ ? std::nullopt : steps_through(phi, cursor, visits_left);
    const Operation *operation = names_.operation_of(value);
    const std::optional<Integer> added = operation ? operation->constant_added() : std::nullopt;
    if (!added)
      return std::nullopt;
    const std::optional<Range> before = steps_to(operation->first(), cursor, visits_left);
    return before ? std::optional(Range{before->low + *added, before->high + *added}) : before;
  }

  // The same for the arguments of PHI, apart from those that enter the loop.
  std::optional<Range> steps_through(gphi *phi, tree cursor, unsigned &visits_left) const {
    std::optional<Range> all;
    for (edge way : gimple_bb(phi)->preds) {
      if (way->dest == header_ && !is_back_edge(way))
        continue;
      const std::optional<Range> one =
          steps_to(PHI_ARG_DEF_FROM_EDGE(phi, way), cursor, visits_left);
      if (!one)
        return std::nullopt;
      all = all ? Range{std::min(all->low, one->low), std::max(all->high, one->high)} : *one;
    }
    return all;
  }

  void find_stride(Cursor &cursor, tree next) const {
    if (cursor.steps)
      return;
    const Operation *operation = names_.operation_of(next);
    if (!operation)
      return find_inner_stride(cursor, next);
    const bool is_sum = operation->kind == Operation::Kind::Sum && operation->second();
    if (!is_sum && operation->kind != Operation::Kind::Offset)
      return;
    const bool subtracts = is_sum && operation->factors[1] < 0;
    tree first = operation->first();
    tree second = operation->second();
    if (!subtracts && second == cursor.name)
      std::swap(first, second);
    if (first == cursor.name && is_outside(second)) {
      cursor.stride = second;
      cursor.stride_sign = subtracts ? -1 : 1;
    }
  }

  // A cursor that an inner loop counts up, as in a[k++], may gain that loop's bound on each trip.
  void find_inner_stride(Cursor &cursor, tree next) const {
    const gphi *inner = phi_of(next);
    if (!inner || gimple_bb(inner) == header_)
      return;
    edge entry = entry_edge(gimple_bb(inner));
    const gcond *test = test_ending(gimple_bb(inner));
    if (!test || !entry || gimple_phi_arg_def(inner, entry->dest_idx) != cursor.name)
      return;
    for (tree side : {gimple_cond_lhs(test), gimple_cond_rhs(test)})
      if (is_outside(side) && !POINTER_TYPE_P(TREE_TYPE(side)))
        cursor.stride = side;
  }

  // A name computed from a cursor, and by how much it exceeds the cursor if that is plain to see.
  using Derived = std::map<unsigned, Integer>;

  // Finds the comparisons and bounds of CURSOR, the nearest first. The order of a name's uses can
  // depend on debug statements, so each round is sorted.
  void follow_uses(Cursor &cursor) {
    Derived current{{SSA_NAME_VERSION(cursor.name), 0}};
    std::set<unsigned> seen{SSA_NAME_VERSION(cursor.name)};
    for (unsigned round = 0; round < longest_use_chain && !current.empty(); ++round) {
      Derived next;
      std::vector<Bound> bounds;
      for (const auto &[version, offset] : current) {
        imm_use_iterator uses;
        use_operand_p use;
        FOR_EACH_IMM_USE_FAST (use, uses, ssa_name(version))
          follow_use(USE_STMT(use), ssa_name(version), offset, cursor, bounds, next);
      }
      add_bounds(cursor, std::move(bounds));
      current.clear();
      for (const auto &entry : next)
        if (seen.insert(entry.first).second)
          current.insert(entry);
    }
  }

  void follow_use(gimple *user, tree name, const Integer &offset, Cursor &cursor,
                  std::vector<Bound> &bounds, Derived &next) {
    const auto note_bounds = [&](tree first, tree second) {
      tree other = first == name ? second : first;
      if (is_outside(other) &&
          POINTER_TYPE_P(TREE_TYPE(other)) == POINTER_TYPE_P(TREE_TYPE(cursor.name)))
        bounds.push_back({other, offset});
    };
    const auto follow_result = [&](tree result) {
      const Operation *operation = names_.operation_of(result);
      if (!operation)
        return;
      const Operation::Kind kind = operation->kind;
      const bool subtracts = kind == Operation::Kind::Sum && operation->factors[1] < 0;
      if (kind == Operation::Kind::Compare || kind == Operation::Kind::Distance || subtracts)
        note_bounds(operation->first(), operation->second());
      if (kind == Operation::Kind::Compare || kind == Operation::Kind::Overflows)
        cursor.comparisons.insert(user);
      else
        next.emplace(SSA_NAME_VERSION(result),
                     operation->constant_added().value_or(-offset) + offset);
    };
    if (const std::optional<ImplicitCheck> check = implicit_check_in(user)) {
      cursor.comparisons.insert(user);
      if (check->kind == ImplicitCheck::Kind::Subscript)
        note_bounds(check->value, check->bound);
    }
    if (const gcond *branch = dyn_cast<gcond *>(user)) {
      cursor.comparisons.insert(user);
      note_bounds(gimple_cond_lhs(branch), gimple_cond_rhs(branch));
    } else if (gimple_code(user) == GIMPLE_SWITCH || gimple_code(user) == GIMPLE_ASM ||
               gimple_call_builtin_p(user, BUILT_IN_CONSTANT_P)) {
      cursor.comparisons.insert(user); // An asm may be a constant query.
    } else if (const gphi *phi = dyn_cast<gphi *>(user)) {
      next.emplace(SSA_NAME_VERSION(gimple_phi_result(phi)), 0);
    } else if (tree result = gimple_get_lhs(user); result && TREE_CODE(result) == SSA_NAME) {
      // The two results of __builtin_add_overflow are taken from a pair.
      if (TREE_CODE(TREE_TYPE(result)) == COMPLEX_TYPE)
        next.emplace(SSA_NAME_VERSION(result), offset);
      else if (guarantee_of(result))
        next.emplace(SSA_NAME_VERSION(result), 0);
      else
        follow_result(result);
    }
  }

  static void add_bounds(Cursor &cursor, std::vector<Bound> bounds) {
    const auto key = [](const Bound &bound) {
      return std::pair(rank_of(bound.value), bound.offset);
    };
    std::sort(bounds.begin(), bounds.end(),
              [&](const Bound &a, const Bound &b) { return key(a) < key(b); });
    for (const Bound &bound : bounds) {
      const auto is_same = [&](const Bound &other) { return key(other) == key(bound); };
      if (cursor.bounds.size() < most_bounds &&
          std::none_of(cursor.bounds.begin(), cursor.bounds.end(), is_same))
        cursor.bounds.push_back(bound);
    }
  }

  // Guesses that the sum of the given multiples of the cursors' movements, plus PER_TRIP for each
  // trip, is at least zero.
  Invariant &guess_moves(std::initializer_list<std::pair<const Cursor *, int>> moves,
                         const Integer &per_trip = 0) {
    Invariant &guess = guesses_.emplace_back();
    for (const auto &[cursor, sign] : moves) {
      guess.terms.emplace_back(cursor->name, sign);
      guess.terms.emplace_back(cursor->start, -sign);
    }
    guess.per_trip = per_trip;
    guess.holds_on_entry = true;
    return guess;
  }

  // Guesses that HIGH - LOW is at least GAP.
  void guess_gap(tree high, tree low, const Integer &gap) {
    Invariant guess;
    guess.terms = {{high, 1}, {low, -1}};
    guess.constant = -gap;
    const auto is_same = [&](const Invariant &other) {
      return !other.holds_on_entry && other.terms == guess.terms &&
             other.constant == guess.constant;
    };
    if (std::none_of(guesses_.begin(), guesses_.end(), is_same))
      guesses_.push_back(std::move(guess));
  }

  void guess_movement(const Cursor &cursor) {
    if (!cursor.start)
      return;
    for (const int sign : {1, -1}) {
      if (cursor.steps) {
        guess_moves({{&cursor, sign}}, sign > 0 ? -cursor.steps->low : cursor.steps->high);
        continue;
      }
      guess_moves({{&cursor, sign}});
      if (cursor.stride)
        guess_moves({{&cursor, sign}}, -sign * cursor.stride_sign).trip_factor = cursor.stride;
    }
  }

  void guess_bounds(const Cursor &cursor) {
    for (const Bound &bound : cursor.bounds)
      for (const Integer &offset : {Integer(), bound.offset})
        for (const int gap : {0, 1}) {
          if (cursor.may_move(1))
            guess_gap(bound.value, cursor.name, gap + offset);
          if (cursor.may_move(-1))
            guess_gap(cursor.name, bound.value, gap - offset);
        }
    if (!cursor.steps && !TYPE_UNSIGNED(TREE_TYPE(cursor.name)))
      guess_gap(cursor.name, integer_zero_node, 0);
  }

  void guess_pair(const Cursor &p, const Cursor &q) {
    const auto is_shared = [&](const gimple *test) { return q.comparisons.count(test) != 0; };
    if (POINTER_TYPE_P(TREE_TYPE(p.name)) == POINTER_TYPE_P(TREE_TYPE(q.name)) &&
        std::any_of(p.comparisons.begin(), p.comparisons.end(), is_shared))
      for (const int gap : {0, 1}) {
        guess_gap(p.name, q.name, gap);
        guess_gap(q.name, p.name, gap);
      }
    // A cursor with one step is the trip count in disguise, which the other's steps already bound.
    if (!p.start || !q.start || (p.has_one_step() && (q.steps || q.stride)) ||
        (q.has_one_step() && p.steps))
      return;
    for (const int sign : {1, -1}) {
      guess_moves({{&p, sign}, {&q, -sign}});
      // Either the two cancel, or they take turns, as in a merge.
      const bool take_turns = p.steps && q.steps && p.steps->low == 0 && q.steps->low == 0;
      guess_moves({{&p, sign}, {&q, sign}}, take_turns ? p.steps->high * -sign : Integer());
    }
  }

  basic_block header_;
  Names &names_;
  std::vector<Invariant> guesses_;
};

} // namespace

std::vector<Invariant> guess_invariants(basic_block header, Names &names) {
  return Guesser(header, names).run();
}

} // namespace cleave::facts
