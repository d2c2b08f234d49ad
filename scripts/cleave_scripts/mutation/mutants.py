"""The rules to break.

The verifier backs up the planner, so a mutant of the planner alone would do no harm. Each of these
breaks a rule at the one place that enforces it.
"""

import re
from dataclasses import dataclass

# The arguments of a `make` that runs some tests.
Check = tuple[str, ...]


def fuzz(*generators: str) -> Check:
    chosen = " ".join(f"--generator {name}" for name in generators)
    return "fuzz", f"FUZZFLAGS=--batches 8 {chosen}"


def tests(pattern: str, driver: str = "dg.exp") -> Check:
    return "check-dejagnu", f"RUNTESTFLAGS={driver}={pattern}"


class StaleMutantError(Exception):
    """The source no longer has the text that a mutant replaces."""


@dataclass(frozen=True)
class Mutant:
    name: str
    file: str  # Under plugin/.
    rule: str  # It must occur once in the file. Any white space matches any other.
    broken: str
    likeliest: Check  # Tried before the whole of `make check`.

    def applied_to(self, source: str) -> str:
        pattern = r"\s+".join(map(re.escape, self.rule.split()))
        result, count = re.subn(pattern, lambda _: self.broken, source)
        if count != 1:
            raise StaleMutantError(
                f"the mutant {self.name} needs '{self.rule}' once in plugin/{self.file}, which has "
                f"it {count} times; update the list in mutants.py"
            )
        return result


DISTRIBUTE = [
    Mutant(
        "merge-past-a-conflict",
        "model/simplify/stores.cc",
        "!are_neighbours(store.access, it.access))",
        "!are_neighbours(store.access, it.access) && false)",
        tests("distribute/one-store.c"),
    ),
    Mutant(
        "pack-what-is-written",
        "model/schedule/pack.cc",
        "return nest.may_conflict(other, load) || nest.may_conflict(load, other);",
        "return other == none;",
        ("check-unit",),
    ),
    Mutant(
        "push-overwritten-factor",
        "model/simplify/push_inward.cc",
        "return nest.may_conflict(other, id) || nest.may_conflict(id, other);",
        "return other == none;",
        tests("pack.c"),
    ),
    Mutant(
        "drop-any-gate",
        "model/simplify/gates.cc",
        "if (splits == 0) return false;",
        "if (splits <= 3) return true;",
        fuzz("nest"),
    ),
    Mutant(
        "drop-overlap-term",
        "model/simplify/overlap.cc",
        "term.second = *b;",
        "term.second = {b->object, {0}, {0}};",
        fuzz("loop"),
    ),
    Mutant("shorten-overlap-test", "emit/guard_code.cc", "add_span(sum, b, a);", "", fuzz("loop")),
    Mutant(
        "forget-last-element",
        "model/simplify/extents.cc",
        "start + Polynomial(access.size)",
        "start",
        fuzz("idiom"),
    ),
    Mutant(
        "ignore-second-pitch",
        "emit/guard_code.cc",
        "require(EQ_EXPR, a.pitch, b.pitch);",
        "",
        tests("blocks.c"),
    ),
    Mutant(
        "ignore-shared-columns",
        "emit/guard_code.cc",
        "require(GE_EXPR, column, a.width);",
        "",
        fuzz("blocks"),
    ),
    Mutant(
        "trust-fixed-row",
        "emit/row_tests.cc",
        "require(EQ_EXPR, row_at(*lifted_.nest.table_of(rows), offset), address);",
        "(void)rows, (void)offset, (void)address;",
        tests("rows.c"),
    ),
    Mutant(
        "expand-unfilled-array",
        "model/simplify/scratch.cc",
        "return is_covered(nest_, domain, parts, limit_);",
        "return true;",
        fuzz("scratch"),
    ),
    Mutant(
        "leave-scratch-unwritten",
        "analysis/lift/prefix.cc",
        "Polynomial::variable(prefix_.count) - Polynomial(1);",
        "Polynomial::variable(prefix_.count) + Polynomial(1);",
        fuzz("scratch"),
    ),
    Mutant(
        "repeat-in-place",
        "model/schedule/form.cc",
        "return nest.may_conflict(store, load) || nest.may_conflict(load, store);",
        "return store == load;",
        tests("repeat.c"),
    ),
    Mutant(
        "ignore-opaque-accesses",
        "analysis/lift/accesses.cc",
        "if (may_conflict(region, first, second)) return true;",
        "(void)region, (void)first, (void)second;",
        fuzz("opaque"),
    ),
    Mutant(
        "ignore-anti-dependences",
        "analysis/lift/accesses.cc",
        "(earlier.writes() || later.writes())",
        "earlier.writes()",
        fuzz("loop"),
    ),
    Mutant(
        "trust-types-for-any-pair",
        "analysis/lift/alias.cc",
        "read_after_write && flag_strict_aliasing",
        "flag_strict_aliasing",
        fuzz("reused_storage"),
    ),
    Mutant(
        "trust-inlined-restrict",
        "analysis/lift/alias.cc",
        "bool encloses = clique == 1;",
        "bool encloses = true;",
        tests("distribute/aliasing.c"),
    ),
    Mutant(
        "trust-restrict-in-tail-recursion",
        "analysis/lift/alias.cc",
        "encloses && keep_their_roles(",
        "encloses || keep_their_roles(",
        tests("nests/restrict-in-tail*"),
    ),
    Mutant(
        "let-rows-repeat",
        "emit/guard_code.cc",
        "rows_.require_distinct(first, effort);",
        "(void)first;",
        tests("nests/rows.c"),
    ),
    Mutant(
        "decide-a-test-off-its-path",
        "model/simplify/folding.cc",
        "truths_[id] = absorbing;",
        "alias(id, operands[1]);",
        tests("distribute/border-under-condition.c"),
    ),
    Mutant(
        "narrow-a-busy-loop",
        "model/simplify/folding.cc",
        "is_idle_ &= statement.carrier != loop_;",
        "",
        tests("nests/borders.c"),
    ),
    Mutant(
        "let-subscripts-wrap",
        "analysis/lift/forms.cc",
        "form.needs.insert(need_within(form.value, least_of(type), most_of(type), block));",
        "",
        tests("distribute/wrapping.c"),
    ),
    Mutant(
        "let-rows-spill",
        "model/simplify/delinearise.cc",
        "!assumptions_.require(row - (end - start), {})",
        "false",
        tests("flattened_row*", "traps.exp"),
    ),
    Mutant(
        "reorder-volatile",
        "analysis/lift/screen.cc",
        "if (gimple_has_volatile_ops(stmt))",
        "if (false)",
        fuzz("volatile_loop"),
    ),
    Mutant(
        "hoist-trapping-load",
        "analysis/lift/invariants.cc",
        "!region_.find(gimple_bb(stmt))->reached",
        "false",
        fuzz("idiom"),
    ),
    Mutant(
        "hoist-overwritten-size",
        "analysis/lift/statements.cc",
        "if (invariants_.exposed(load))",
        "if (false)",
        fuzz("moving_bound", "moving_nest"),
    ),
    Mutant(
        "store-for-empty-loop",
        "model/simplify/promote.cc",
        "predicate = nest_.loops[loop_].entered;",
        "predicate = none;",
        tests("nests/empty-inner-loop*"),
    ),
    Mutant(
        "reload-overwritten-element",
        "model/simplify/reload.cc",
        "nest.may_conflict(access, between)",
        "false",
        fuzz("idiom"),
    ),
    Mutant(
        "promise-safelen",
        "model/schedule/loop_facts.cc",
        "!allow_lock_step(a, b)",
        "false",
        ("check-unit",),
    ),
    Mutant(
        "sink-a-store-that-is-read",
        "model/schedule/loop_facts.cc",
        "never_collide(store, other);",
        "true;",
        ("check-unit",),
    ),
    Mutant(
        "lose-an-instance",
        "model/schedule/verify.cc",
        "coverage_.cover(steps[id], nest_.statements[id].loop)",
        "true",
        ("check-unit",),
    ),
    Mutant(
        "take-a-value-never-made",
        "model/schedule/verify.cc",
        "has_run(from, to) &&",
        "",
        ("check-unit",),
    ),
    Mutant(
        "carry-across-lanes",
        "model/schedule/verify.cc",
        "return is_carried_in_place(a);",
        "return true;",
        ("check-unit",),
    ),
    Mutant(
        "let-strips-reverse",
        "model/schedule/order.cc",
        "!never_negative(pairs, distance)",
        "false",
        ("check-unit",),
    ),
    Mutant(
        "order-lanes-as-copies",
        "model/schedule/order.cc",
        "grouping.mode == Grouping::Mode::Unrolled",
        "is_jammed()",
        ("check-unit",),
    ),
    Mutant(
        "share-across-a-split",
        "model/schedule/storage.cc",
        "std::swap(other, latest_);",
        "",
        ("check-unit",),
    ),
    Mutant(
        "buffer-without-an-axis",
        "model/schedule/storage.cc",
        "slot.axes.push_back(at);",
        "",
        ("check-unit",),
    ),
    Mutant(
        "slide-past-the-end",
        "emit/loops.cc",
        "group.offsets.push_back(last);",
        "group.offsets.push_back(count);",
        fuzz("lanes"),
    ),
    Mutant(
        "skip-ragged-tails",
        "emit/loops.cc",
        "emit_ends(-1);",
        "",
        fuzz("lanes"),
    ),
    Mutant(
        "load-after-the-store",
        "emit/steps.cc",
        "    finish_conflicting_loads(step);",
        "    ;",
        fuzz("lanes"),
    ),
    Mutant(
        "keep-a-stale-load",
        "emit/accesses.cc",
        "is_replaced || is_stale ?",
        "is_replaced ?",
        fuzz("lanes"),
    ),
    Mutant(
        "swap-vector-halves",
        "emit/value_conversions.cc",
        "i % 2 ? high : code",
        "i % 2 ? code : high",
        fuzz("lanes"),
    ),
]
FOLD = [
    Mutant(
        "pass-check-by-one",
        "analysis/lift/bounds.cc",
        "require(value, here)",
        "require(value + Polynomial(1), here)",
        fuzz("checked_loop"),
    ),
    Mutant(
        "unsigned-sums-are-exact",
        "analysis/facts/encoder.cc",
        "operation.factors[1] : sum, is_exact};",
        "operation.factors[1] : sum, true};",
        fuzz("relations"),
    ),
    Mutant(
        "narrowing-keeps-value",
        "analysis/facts/encoder.cc",
        "Encoded{modular(operand), false};",
        "Encoded{modular(operand), true};",
        fuzz("relations"),
    ),
    Mutant(
        "at-most-means-less",
        "analysis/facts/encoder.cc",
        "return at_least(b, a);",
        "return !at_least(a, b);",
        fuzz("relations"),
    ),
    Mutant(
        "answer-before-error-call",
        "passes/fold/hazards.cc",
        "(call && is_hazardous_call(call))",
        "false",
        tests("hazards.c", "queries.exp"),
    ),
]
ADDRESS = [
    Mutant(
        "skip-no-wrap-proof",
        "passes/address/address_tree.cc",
        "prover_->cannot_wrap(*operation, current_)",
        "true",
        fuzz("address"),
    ),
    Mutant(
        "drop-volatile",
        "passes/address/index_sharing.cc",
        "TREE_THIS_VOLATILE(reference) = TREE_THIS_VOLATILE(old);",
        "TREE_TYPE(reference) = TYPE_MAIN_VARIANT(type);",
        fuzz("device"),
    ),
    Mutant(
        "outlive-clobber",
        "passes/address/index_sharing.cc",
        "first.access.clobbers_before == second.access.clobbers_before",
        "true",
        tests("address/slot-reused*"),
    ),
    Mutant(
        "change-alias-type",
        "passes/address/index_sharing.cc",
        "reference_alias_ptr_type(old)",
        "build_pointer_type(type)",
        tests("address/union-members*"),
    ),
]
MUTANTS = {mutant.name: mutant for mutant in DISTRIBUTE + FOLD + ADDRESS}
