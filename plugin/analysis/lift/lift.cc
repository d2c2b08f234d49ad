#include "analysis/lift/lift.h"

#include "analysis/lift/accesses.h"
#include "analysis/lift/bounds.h"
#include "analysis/lift/induction.h"
#include "analysis/lift/rehearsal.h"
#include "analysis/lift/screen.h"
#include "analysis/lift/sequels.h"
#include "analysis/lift/statements.h"
#include "analysis/lift/undefined.h"
#include "analysis/lift/walk.h"
#include "gcc/work.h"

namespace cleave {
namespace {

unsigned iterations_to_peel(const Region &region) {
  if (region.checks || region.rotated || region.is_prefix || !region.sequels.empty() ||
      !can_duplicate_loop_p(region.root))
    return 0;
  unsigned count = 0;
  for (gphi_iterator it = gsi_start_phis(region.root->header); !gsi_end_p(it); gsi_next(&it))
    if (settles(it.phi()))
      count = std::max(count, 1U);
    else if (!region.root->inner)
      count = std::max(count, trailing_distance(it.phi()).value_or(0));
  return count;
}

Arithmetic inline_arithmetic() {
  constexpr unsigned wide = 64;
  constexpr unsigned narrow = 32;
  const unsigned word_bits = BITS_PER_WORD < wide ? narrow : wide;
  tree word = build_nonstandard_integer_type(word_bits, 1);
  Arithmetic arithmetic;
  arithmetic.multiplies = target_supports_op_p(word, MULT_EXPR, optab_default);
  // A product of two words is made of the high and low halves of products of one. Where GCC
  // optimizes for speed, the high half also does for a division by a constant.
  const bool has_high_half = target_supports_op_p(word, MULT_HIGHPART_EXPR, optab_default);
  arithmetic.bits = has_high_half ? wide : word_bits;
  // x86-64 divides only together with taking the remainder, which a plugin cannot ask about.
  arithmetic.divides_by_variable =
      BITS_PER_WORD >= wide || target_supports_op_p(word, TRUNC_DIV_EXPR, optab_default);
  const bool divides =
      arithmetic.divides_by_variable || (has_high_half && optimize_function_for_speed_p(cfun));
  arithmetic.division_bits = divides ? word_bits : 0;
  return arithmetic;
}

// Fills in REGION, which knows its outermost loops.
MaybeRefusal find_region(Region &region, const LiftOptions &options) {
  Result<std::vector<gimple *>> stores = screen(region, options.remove_checks);
  if (!stores)
    return stores.refusal();
  region.stores = std::move(*stores);
  region.is_prefix = options.prefix;
  region.group = options.group;
  if (options.prefix && options.may_copy && can_duplicate_loop_p(region.root))
    region.rings = rings_of(region.root);
  if (MaybeRefusal refusal = walk_region(region, options.remove_checks))
    return refusal;
  if (MaybeRefusal refusal = screen_undefined_values(region))
    return refusal;
  if (!options.reorder && !region.checks)
    return Refusal{"distribution-off", "distribution is turned off"};
  region.peeled = options.reorder && options.may_copy ? iterations_to_peel(region) : 0;
  return std::nullopt;
}

} // namespace

MaybeRefusal lift(Lifted &lifted, const LiftOptions &options) {
  if (MaybeRefusal refusal = find_region(lifted.region, options))
    return refusal;
  Region &region = lifted.region;
  Nest &nest = lifted.nest;
  nest.address_bits = TYPE_PRECISION(sizetype);
  nest.arithmetic = inline_arithmetic();

  Invariants invariants(region);
  const Cursors cursors = options.keep_data_checks ? Cursors() : find_cursors(region, invariants);
  Symbols symbols(region, nest);
  Forms forms(region, cursors, invariants, symbols);
  Conditions conditions(region, invariants, forms, nest, lifted.assumptions);

  Result<Assumed> assumed = lift_bounds(region, options.keep_data_checks, invariants, symbols,
                                        forms, conditions, nest, lifted.assumptions);
  if (!assumed)
    return assumed.refusal();
  Result<Origins> origins =
      lift_statements(region, cursors, invariants, symbols, forms, conditions, nest);
  if (!origins)
    return origins.refusal();
  nest.conflicts = find_conflicts(region, nest.statements, origins->sources);

  lifted.branches = std::move(assumed->branches);
  lifted.removed_checks = std::move(assumed->checks);
  lifted.sources = std::move(origins->sources);
  lifted.types = std::move(origins->types);
  lifted.objects = symbols.objects();
  lifted.inputs = symbols.inputs();
  lifted.scans = symbols.scans();
  lifted.names_from_between = names_from_between(region);
  lifted.peeled = region.peeled;
  lifted.prefix_count = assumed->prefix_count;
  if (region.is_rehearsed()) {
    lifted.rehearsal = {*slice_for(region, invariants, symbols.watched_values()),
                        symbols.watched()};
    nest.rehearsed = lifted.rehearsal.slice.size();
  }
  lifted.cursors = cursors.size();
  return std::nullopt;
}

Statement new_select(Lifted &lifted, TypeId type) {
  Statement select;
  select.logic = Statement::Logic::Select;
  select.type = type;
  select.work = work_of(COND_EXPR, lifted.types[type], lifted.types[type]);
  select.source = SourceId(lifted.sources.size());
  lifted.sources.emplace_back().code = COND_EXPR;
  return select;
}

void add_buffer(Lifted &lifted, TypeId type, unsigned long bytes) {
  tree element = lifted.types[type];
  const unsigned long size = int_size_in_bytes(element);
  tree buffer = create_tmp_var_raw(build_array_type_nelts(element, CEIL(bytes, size)));
  lifted.objects.push_back(buffer);
  lifted.buffers.push_back(buffer);
}

} // namespace cleave
