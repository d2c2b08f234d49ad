// The model of a loop nest: plain data, lifted once from GIMPLE and read by every later phase.
//
//   for (i = 0; i < n; i++) {          L0: 0 <= i <= n - 1        L1 in L0: 0 <= k <= m - 1
//     s = 0;                           S0 Invariant 0             S4 in L1: Compute S2 + S3
//     for (k = 0; k < m; k++)    =>    S1 in L0: Init s <- S0     S5 in L1: Update s <- S4
//       s += a[i * m + k];             S2 in L1: Read s           S6 in L0: Final s
//     y[i] = s;                        S3 in L1: Load a[i][k]     S7 in L0: Store y[i] <- S6
//   }
//
// Counters and address arithmetic are polynomials, not statements. Branches are predicates. What
// is left runs in the order of the statement numbers, and a statement's number names its value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "math/polynomial.h"
#include "math/system.h"
#include "model/ids.h"
#include "model/work.h"

namespace cleave {

// What a Variable of a polynomial stands for.
struct Symbol {
  enum class Kind {
    Counter,    // Of `loop`.
    StripStart, // Only in a schedule: where the outermost strip of `loop`'s dimension begins.
    Input,      // An integer that the nest does not change, between `least` and `most`.
    Derived,    // floor(`dividend` / `divisor`), over inputs: keeps products and quotients affine.
    // These two vary with the loops in `varies`. No bound, index or affine access has them.
    Piecewise, // operands[1] where operands[0] >= 0, and otherwise operands[2].
    Element,   // Is known only to lie between the inputs operands[0] and operands[1].
  };
  // Where an input comes from.
  enum class Origin {
    Program,
    Quotient,  // floor(operands[0] / operands[1]), where the guard tests that the last is positive.
    Scan,      // An extreme of an Element, found from byte operands[0] to operands[1] of its array.
    Pitch,     // See RowTable.
    Least,     // The least of the operands, which is the length of a prefix of the outermost loop.
    Rehearsal, // Such a length, or an extreme of an Element, found by running a part of that loop.
    StrayBits, // Zero exactly if operands[0] is one less than a power of two; never negative.
  };
  Kind kind = Kind::Input;
  std::string name;
  LoopId loop = none;
  Integer least, most;
  Polynomial dividend;
  Integer divisor = 1;
  Origin origin = Origin::Program;
  std::vector<Polynomial> operands; // Over earlier symbols, but for those of a Scan.
  LoopSet varies = 0;
};

// The counter rises by one from `lower` to `upper` inclusive, as far as it keeps each of `limits`
// nonnegative. An inner range may be empty.
struct Loop {
  LoopId parent = none;
  unsigned depth = 0; // Loops around this one.
  Variable counter = 0, strip_start = 0;
  Affine lower, upper;
  std::vector<Affine> limits; // The counter has a factor of 1 or -1 in each.
  LoopId source = none;       // The loop as lifted, of which this one may be a part.
  bool is_part = false;       // Its range is less than the source's, so `entered` is too hopeful.
  bool has_ivdep = false;     // The source lets GCC vectorize it whatever may overlap.
  unsigned group = 1;         // The iterations of the source that each of its own stands for.
  bool is_cascade = false;    // From its second iteration on, it reads where it writes.
  StatementId entered = none; // Is true when the body runs at least once; none if it always does.
  StatementId gate = none; // Where this is false the body does nothing; none if there is no such.
  StatementId continues = none; // Is true in all iterations but the last; none if nothing asks.
  double measured_trips = 0;    // In one run, by the profile; 0 without one.
  double likely_trips = 0;      // GCC's guess or likely bound; 0 if it has neither.
  unsigned long most_trips = 0; // GCC's certain bound; 0 if it has none.
  unsigned scans = 0;           // Arrays whose extremes the guard finds, with as many iterations.
  int line = 0;

  // From `lower` to `upper`, whatever the limits say; not positive if that range is empty.
  Affine trips() const { return upper - lower + Affine(1); }
};

struct Access {
  ObjectId object = none; // The address counts from this invariant base; none if it is opaque.
  Polynomial offset;      // In bytes.
  Integer size;
  // What the source says of the bytes: the type by which they may be read (0 for any), and the
  // power of two that divides their address. A copy of the access says the same.
  int alias_set = 0;
  unsigned alignment = 1;
  // Two accesses to one object meet when all subscripts are equal, the last to within `extent`.
  std::vector<Affine> subscripts;
  Integer extent = 1;
  // An opaque access may be known to stay within these bytes of an object: its index is small, or
  // they are given with counters and with Piecewise and Element symbols.
  struct Reach {
    ObjectId object;
    Polynomial start, end;
  };
  std::optional<Reach> reach;
  // Loaded ahead of the nest, as an input or a base, so no store may change it. For a store: put
  // off until after the nest, so nothing else may touch it.
  bool preloaded = false;
  // Its row is the next iteration's, whose pointer is not there to load in the last. It cannot be
  // generated, but may become a load of this iteration's row: see simplify/reload.h.
  bool reads_ahead = false;
  AccessId id = none;

  bool affine() const { return object != none; }
  // Whether it may take the place of OTHER without saying more of the bytes. After a memcpy they
  // may hold another type, at any address.
  bool claims_no_more_than(const Access &other) const {
    return size == other.size && alignment <= other.alignment &&
           (alias_set == 0 || alias_set == other.alias_set);
  }
};

struct Statement {
  enum class Kind {
    Invariant, // A value from outside the nest.
    Index,     // The polynomial `index`.
    Compute,   // A function of the operands.
    Load,      // The operands, if any, form an opaque address.
    Store,     // Operand 0 is the value, and any others form an opaque address.
    // A variable that `carrier` hands from one iteration to the next:
    Init,   // sets it before that loop, to zero if there is no operand;
    Read,   // reads it at the top of the body;
    Update, // sets it at the bottom;
    Final,  // reads it after the loop.
    Output, // Hands operand 0 to the code after the nest.
    Call,   // A function of the operands that may also read memory or set errno.
  };
  // What a Compute is, where that lets a range of iterations decide it.
  enum class Logic {
    Unknown,
    Test, // True where all of `rows` are nonnegative.
    NegatedTest,
    Equal, // True where rows[0] is zero.
    Unequal,
    Same,
    Not,
    And,
    Or,
    Select, // Operand 1 if operand 0, and otherwise operand 2.
  };
  Kind kind = Kind::Compute;
  LoopId loop = none; // The innermost loop around it; none before and after the nest.
  std::vector<StatementId> operands;
  StatementId predicate = none; // Where this is false the statement is skipped and yields zero.
  Polynomial index;
  Logic logic = Logic::Unknown;
  std::vector<Polynomial> rows;
  Access access;
  CarriedId variable = none;
  LoopId carrier = none;
  TypeId type = none;
  SourceId source = none;
  Work work;
  std::string text; // How the source spells the access or variable; may be empty.
  int line = 0;

  bool accesses_memory() const {
    return kind == Kind::Load || kind == Kind::Store || kind == Kind::Call;
  }
  bool accesses_variable() const { return variable != none; }
  bool writes() const {
    return kind == Kind::Store || kind == Kind::Call || kind == Kind::Init || kind == Kind::Update;
  }
  // Has no vector form, and so runs for one lane after another.
  bool takes_lanes_in_turn() const {
    return kind == Kind::Call || (kind == Kind::Store && !access.affine());
  }
  // Must run exactly once for each iteration. All others may be repeated or dropped.
  bool has_effect() const { return writes() || kind == Kind::Output; }
  // The operands, then the predicate.
  std::vector<StatementId> inputs() const;
};

// The rows of `a[i][j]`, where `a` is an array of pointers, as one object. An access to it has the
// offset `pitch * t + x` for byte x of the row whose pointer is at byte t of `pointers`. The pitch
// is a fiction, which makes the object look to the planner like any array with rows far apart.
struct RowTable {
  ObjectId rows = none, pointers = none;
  Variable pitch = 0;
  Integer step; // Bytes from one pointer to the next.
  // The guard can read the pointers from the least of `firsts` to the greatest of `lasts`.
  std::vector<Polynomial> firsts, lasts;
  bool is_surveyed = false; // And it does.
};

// The integer arithmetic that the target does without calling a library, which a kernel or firmware
// may lack.
struct Arithmetic {
  unsigned bits = 64;          // Of a sum or a product.
  unsigned division_bits = 64; // Of a quotient by a constant; 0 if it has no division.
  bool divides_by_variable = true;
  bool multiplies = true;
};

struct Nest {
  std::vector<Symbol> symbols; // By Variable.
  std::vector<Loop> loops;     // Each after its parent. Several may be outermost.
  std::vector<Statement> statements;
  System facts; // On inputs: known before the nest, or checked by its guard.
  // Whether one access (row) and a later one (column) may have to keep their order. For affine
  // accesses to one object the subscripts have the last word.
  std::vector<std::vector<bool>> conflicts;
  std::vector<RowTable> tables;
  unsigned variables = 0;
  unsigned rehearsed =
      0; // Statements that the guard runs for each iteration of the outermost loop.
  unsigned address_bits = 64;
  Arithmetic arithmetic;

  IdRange<LoopId> loop_ids() const { return IdRange<LoopId>(loops.size()); }
  IdRange<StatementId> statement_ids() const { return IdRange<StatementId>(statements.size()); }
  // Adds a loop inside PARENT, or an outermost one if that is none, and its symbols.
  LoopId add_loop(LoopId parent);

  // LOOP and the loops around it, outermost first.
  std::vector<LoopId> chain(LoopId loop) const;
  LoopSet chain_set(LoopId loop) const;
  // The loops around both A and B, outermost first.
  std::vector<LoopId> common_loops(StatementId a, StatementId b) const;
  LoopSet loops_in(const Polynomial &polynomial) const;
  // Whether POLYNOMIAL is over counters and inputs alone, with no symbol of these other kinds.
  bool is_plain(const Polynomial &polynomial) const;
  bool has_symbol(const Polynomial &polynomial, Symbol::Kind kind) const;
  // Whether POLYNOMIAL has an Element that comes from memory.
  bool has_scanned_element(const Polynomial &polynomial) const;
  // Whether no term of POLYNOMIAL has two counters.
  bool is_linear_in_counters(const Polynomial &polynomial) const;
  // The table whose rows OBJECT stands for, or null.
  const RowTable *table_of(ObjectId object) const;
  // Whether an instance of EARLIER may have to stay ahead of one of LATER because of memory.
  bool may_conflict(StatementId earlier, StatementId later) const;
  // A new access number that conflicts with B, and with all that A or B does.
  AccessId combine_conflicts(AccessId a, AccessId b);
  // The bytes by which an affine ACCESS moves in one iteration of LOOP, if that is a constant.
  std::optional<Integer> stride(const Access &access, LoopId loop) const;

  // The symbol for floor(DIVIDEND / DIVISOR), made on first use.
  Variable derive(const Polynomial &dividend, const Integer &divisor);
  // POLYNOMIAL with each product of inputs as a symbol; empty if one that varies is in a product.
  std::optional<Affine> linearise(const Polynomial &polynomial);
  // The inverse: products spelled out again.
  Polynomial expand(const Affine &affine) const;

  // Keeps only the statements in ORDER, renumbered in that order.
  void rearrange(const std::vector<StatementId> &order);
  // Drops statements that no store or output needs, and that are not preloaded. With KEEP_ENTRIES,
  // each loop's `entered` stays; without, it can no longer be relied on.
  void remove_dead_statements(bool keep_entries);
};

} // namespace cleave
