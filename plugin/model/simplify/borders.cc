#include "model/simplify/borders.h"

#include <algorithm>
#include <set>

#include "model/domain.h"
#include "model/simplify/folding.h"
#include "model/simplify/repeat_loop.h"

namespace cleave {
namespace {

using Kind = Statement::Kind;
using Logic = Statement::Logic;

// Each cut costs a copy of the loop.
constexpr std::size_t most_cuts = 4;
constexpr std::size_t most_statements = 400;
// The iterations that a border is taken to have.
constexpr double border_trips = 2;

Affine negation(const Affine &row) { return -row - Affine(1); }

// A test or a clamp, as a row that is nonnegative in the interior.
struct Border {
  Affine row;
  LoopId loop; // The innermost whose counter it has.
  bool is_clamp;
};

class BorderFinder {
public:
  explicit BorderFinder(Nest &nest) : nest_(nest) {}

  // The interior is where accesses take place, and where a clamp lets its counter through.
  std::vector<Border> run() {
    for (const Statement &statement : nest_.statements)
      if (statement.kind == Kind::Load || statement.kind == Kind::Store)
        add_tests(statement.predicate, true);
    for (const Statement &statement : nest_.statements)
      if (statement.access.reach)
        for (const Variable symbol : piecewise_symbols(nest_, statement.access.reach->start))
          add_clamp(nest_.symbols[symbol].operands);
    return borders_;
  }

private:
  void add_tests(StatementId id, bool wanted) {
    if (id == none || !seen_.emplace(id, wanted).second)
      return;
    const Statement &test = nest_.statements[id];
    if (test.loop != none && id == nest_.loops[test.loop].continues)
      return;
    if (test.logic == Logic::Test || test.logic == Logic::NegatedTest) {
      const bool holds = wanted == (test.logic == Logic::Test);
      for (const Polynomial &row : test.rows)
        add(holds || test.rows.size() > 1 ? row : -row - Polynomial(1), false);
    } else if (test.rows.empty() && test.logic != Logic::Unknown && test.logic != Logic::Select) {
      for (const StatementId operand : test.operands)
        add_tests(operand, wanted != (test.logic == Logic::Not));
    }
  }

  // By value, since adding may make symbols.
  void add_clamp(std::vector<Polynomial> operands) {
    // A reflection or a wrap adds something to the value that it lets through.
    const auto rank = [&](const Polynomial &value) {
      return std::pair(nest_.loops_in(value), -static_cast<long>(value.terms().size()));
    };
    const bool first_is_inside = rank(operands[1]) >= rank(operands[2]);
    for (const Piece &piece : pieces_of(nest_, operands[0]))
      add(first_is_inside ? piece.value : -piece.value - Polynomial(1), true);
  }

  void add(const Polynomial &value, bool is_clamp) {
    const std::optional<Affine> row = nest_.linearise(value);
    LoopId innermost = none;
    for (const LoopId id : nest_.loop_ids())
      if (value.mentions(nest_.loops[id].counter) &&
          (innermost == none || nest_.loops[id].depth > nest_.loops[innermost].depth))
        innermost = id;
    if (row && innermost != none && abs(row->coefficient(nest_.loops[innermost].counter)) == 1 &&
        std::none_of(borders_.begin(), borders_.end(), [&](const Border &known) {
          return known.row == *row || known.row == negation(*row);
        }))
      borders_.push_back({*row, innermost, is_clamp});
  }

  Nest &nest_;
  std::set<std::pair<StatementId, bool>> seen_;
  std::vector<Border> borders_;
};

class Separator {
public:
  Separator(Nest &nest, Assumptions &assumptions) : nest_(nest), assumptions_(assumptions) {}

  BorderChanges run() {
    const IdRange<LoopId> lifted = nest_.loop_ids();
    find_borders();
    if (borders_.empty())
      return {};
    for (const LoopId id : lifted)
      if (!is_innermost(id))
        split(id, outer_cuts(id));
    for (const LoopId id : nest_.loop_ids())
      narrow(id);
    for (const LoopId id : lifted)
      if (is_innermost(id))
        split(id, rows_on(id));
    return changes_;
  }

private:
  void find_borders() { borders_ = BorderFinder(nest_).run(); }

  int direction(const Affine &row, LoopId loop) const {
    return row.coefficient(nest_.loops[loop].counter).sign();
  }

  bool holds(const Affine &row, LoopId loop, std::vector<Affine> given = {}) {
    return assumptions_.proves(nest_.expand(row), Where{loop, 0, std::move(given)});
  }

  bool is_innermost(LoopId id) const {
    return std::none_of(nest_.loops.begin(), nest_.loops.end(),
                        [&](const Loop &loop) { return loop.parent == id; });
  }

  // Whether the iterations of the outer loop ID store neighbours, and so would fill a vector.
  bool walks_along_a_row(LoopId id) const {
    return std::any_of(nest_.statements.begin(), nest_.statements.end(), [&](const Statement &it) {
      return it.kind == Kind::Store && nest_.stride(it.access, id) == it.access.size;
    });
  }

  // An outer loop is split only for the sake of those inside: to make their addresses affine, or to
  // give them the same bounds in each lane.
  std::vector<Affine> outer_cuts(LoopId id) const {
    std::vector<Affine> rows = walks_along_a_row(id) ? shadows_on(id) : std::vector<Affine>{};
    for (const Border &border : borders_)
      if (border.loop == id && border.is_clamp)
        rows.push_back(border.row);
    return rows;
  }

  std::vector<Affine> rows_on(LoopId id) const {
    std::vector<Affine> rows;
    for (const Border &border : borders_)
      if (border.loop == id)
        rows.push_back(border.row);
    return rows;
  }

  // Rows on the counter of OUTER under which the borders of the loops inside it hold throughout.
  std::vector<Affine> shadows_on(LoopId outer) const {
    std::vector<Affine> shadows;
    for (const Border &border : borders_) {
      Affine row = border.row;
      LoopId id = border.loop;
      if (id == outer || !direction(row, outer))
        continue;
      for (; id != none && id != outer; id = nest_.loops[id].parent) {
        const Loop &loop = nest_.loops[id];
        // A triangle has no interior of this kind.
        if ((nest_.loops_in(loop.lower) | nest_.loops_in(loop.upper)) & only(outer))
          return {};
        row = row.substituted(loop.counter, direction(row, id) > 0 ? loop.lower : loop.upper);
      }
      if (id == outer && abs(row.coefficient(nest_.loops[outer].counter)) == 1)
        shadows.push_back(row);
    }
    return shadows;
  }

  // Confines loop ID to where ROW is nonnegative. With AS_BOUND it tells best where the loop ends.
  void confine(LoopId id, const Affine &row, bool as_bound) {
    if (holds(row, id))
      return;
    Loop &loop = nest_.loops[id];
    const bool rises = direction(row, id) > 0;
    Affine &bound = rises ? loop.lower : loop.upper;
    const Affine end = row.substituted(loop.counter, 0) * (rises ? -1 : 1);
    const bool supersedes = holds(rises ? end - bound : bound - end, loop.parent);
    if (!supersedes)
      loop.limits.push_back(as_bound ? own_bounds(nest_, id)[rises ? 0 : 1] : row);
    if (supersedes || as_bound)
      bound = end;
    loop.is_part = true;
    loop.continues = none;
  }

  void narrow(LoopId id) {
    bool any = false;
    for (const Affine &row : rows_on(id))
      if (!holds(row, id) && !holds(negation(row), id) &&
          Folding(nest_, assumptions_, id, {negation(row)}).is_idle()) {
        confine(id, row, false);
        any = true;
      }
    if (!any)
      return;
    changes_.narrowed += nest_.loops[id].source == id;
    fold_within_bounds(nest_, assumptions_, id);
    find_borders();
  }

  // ROW, or its negation if that plainly leaves out less of the loop, as `i > 0` does.
  Affine larger_side(const Affine &row, LoopId id) const {
    const Loop &loop = nest_.loops[id];
    const Affine &kept_end = direction(row, id) > 0 ? loop.upper : loop.lower;
    return row.substituted(loop.counter, kept_end).is_constant() &&
                   !(loop.upper - loop.lower).is_constant()
               ? negation(row)
               : row;
  }

  // Those of ROWS that divide loop ID, and that no other implies.
  std::vector<Affine> cuts_among(LoopId id, const std::vector<Affine> &rows) {
    std::vector<Affine> cuts;
    for (const Affine &found : rows) {
      const Affine row = larger_side(found, id);
      if (holds(row, id, cuts) || holds(negation(row), id, cuts))
        continue;
      cuts.erase(std::remove_if(cuts.begin(), cuts.end(),
                                [&](const Affine &cut) { return holds(cut, id, {row}); }),
                 cuts.end());
      cuts.push_back(row);
    }
    return cuts;
  }

  bool has_room(LoopId id, std::size_t copies) const {
    const auto inside = [&](LoopId loop) { return (nest_.chain_set(loop) & only(id)) != 0; };
    std::size_t loops = 0;
    for (const LoopId loop : nest_.loop_ids())
      loops += inside(loop);
    const std::size_t statements = std::count_if(nest_.statements.begin(), nest_.statements.end(),
                                                 [&](const auto &it) { return inside(it.loop); });
    return statements && nest_.loops.size() + copies * loops <= most_loops &&
           nest_.statements.size() + copies * statements <= most_statements;
  }

  // With the cuts that rise first, border k is where cut k fails and those before it hold. The
  // borders of rising cuts then come in that order, and those of falling ones in the reverse.
  void split(LoopId id, const std::vector<Affine> &rows) {
    std::vector<Affine> cuts = cuts_among(id, rows);
    if (cuts.empty() || cuts.size() > most_cuts || !has_room(id, cuts.size()))
      return;
    const std::size_t rising =
        std::stable_partition(cuts.begin(), cuts.end(),
                              [&](const Affine &cut) { return direction(cut, id) > 0; }) -
        cuts.begin();
    const std::vector<LoopId> parts = repeat_loop(nest_, id, rising, cuts.size() - rising);
    for (std::size_t k = 0; k < cuts.size(); k++) {
      const LoopId border = parts[k < rising ? k : cuts.size() + rising - k];
      const Affine counter = Affine::variable(nest_.loops[border].counter);
      for (std::size_t j = 0; j <= k; j++) {
        const Affine cut = cuts[j].substituted(nest_.loops[id].counter, counter);
        confine(border, j == k ? negation(cut) : cut, j == k);
      }
      nest_.loops[border].likely_trips = border_trips;
      nest_.loops[border].measured_trips = 0;
    }
    for (const Affine &cut : cuts)
      confine(id, cut, false);
    for (const LoopId part : parts)
      fold_within_bounds(nest_, assumptions_, part);
    changes_.split++;
    find_borders();
  }

  Nest &nest_;
  Assumptions &assumptions_;
  std::vector<Border> borders_;
  BorderChanges changes_;
};

} // namespace

BorderChanges separate_borders(Nest &nest, Assumptions &assumptions) {
  return Separator(nest, assumptions).run();
}

} // namespace cleave
