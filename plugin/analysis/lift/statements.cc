#include "analysis/lift/statements.h"

#include "analysis/lift/accesses.h"
#include "analysis/lift/carried.h"
#include "analysis/lift/fixed_rows.h"
#include "analysis/lift/predicates.h"
#include "analysis/lift/sequels.h"
#include "analysis/lift/windows.h"
#include "gcc/work.h"
#include "gcc/remarks.h"

namespace cleave {
namespace {

using Kind = Statement::Kind;

// Whether BLOCK holds only a little integer arithmetic, which is safe and cheap to do regardless.
bool cheaper_than_a_branch(basic_block block) {
  constexpr unsigned most_statements = 3;
  unsigned count = 0;
  for (auto it = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(it);
       gsi_next_nondebug(&it)) {
    gimple *stmt = gsi_stmt(it);
    if (gimple_code(stmt) == GIMPLE_COND)
      continue;
    if (!is_gimple_assign(stmt) || gimple_vuse(stmt) || gimple_could_trap_p(stmt) ||
        !INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(stmt))) ||
        !INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_rhs1(stmt))) || work_of(stmt).busy > 0 ||
        ++count > most_statements)
      return false;
  }
  return true;
}

// What a call to a library costs, given the IDLE work for its type.
Work work_of_library_call(Work idle) {
  constexpr double slots = 30;
  idle.slots = idle.latency = slots;
  idle.vectorizable = idle.maskable = idle.in_lanes = false;
  idle.may_trap = true;
  return idle;
}

// Such a loop is taken to run a few times, and to end where it was not expected to.
Work work_of_opaque(const Work &idle, const Source &source) {
  constexpr double exit_cycles = 8;
  Work work = work_of_library_call(idle);
  work.slots = source.follows_loop ? 0 : static_cast<double>(source.opaque->statements().size());
  work.latency = work.busy = source.follows_loop ? 0 : work.slots + exit_cycles;
  return work;
}

class StatementLifter {
public:
  StatementLifter(const Region &region, const Cursors &cursors, Invariants &invariants,
                  Symbols &symbols, Forms &forms, Conditions &conditions, Nest &nest)
      : region_(region), cursors_(cursors), invariants_(invariants), symbols_(symbols),
        forms_(forms), conditions_(conditions), nest_(nest), draft_(region, nest),
        predicates_(region, nest, conditions, draft_,
                    [this](tree operand) { return value(operand); }),
        carried_(region, nest, symbols, forms, conditions, draft_,
                 [this](tree operand) { return value(operand); }) {}

  Result<Origins> run() {
    number_statements();
    // Addresses come first, since they decide which loads the guard takes over.
    for (gimple *stmt : accesses_in(region_))
      accesses_[stmt] = lift_access(stmt, true, region_, symbols_, forms_, conditions_);
    for (const Cursor &cursor : cursors_)
      if (!store_after_loop(cursor))
        return Refusal{"store-may-change-bound", "the counter in memory" +
                                                     at_line(cursor.last_store) +
                                                     " cannot be followed"};
    for (gimple *store : region_.stores)
      if (region_.find(gimple_bb(store)) && !cursor_of(cursors_, store))
        lift_effect(store);
    for (const OpaqueLoop &loop : region_.opaque)
      lift_opaque(loop);
    if (MaybeRefusal refusal = lift_outputs())
      return *refusal;
    for (const LoopId id : IdRange<LoopId>(1, region_.loops.size())) {
      const StatementId entered = predicates_.of(region_.paths[region_.loops[id].entry].parent);
      const StatementId gate = predicates_.of(predicates_.approach(id));
      nest_.loops[id].entered = entered;
      nest_.loops[id].gate = gate;
    }
    carried_.finish();
    record_preloads();
    join_fixed_rows(nest_, symbols_, forms_, conditions_);
    record_scans();
    return draft_.finish();
  }

private:
  void number_statements() {
    for (basic_block block : region_.blocks) {
      long index = 0;
      for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
        indices_[gsi_stmt(it)] = index++;
    }
  }

  // A call that sets errno may also give a value, and must not be lifted twice.
  void lift_effect(gimple *stmt) {
    if (is_gimple_call(stmt) && gimple_call_lhs(stmt))
      value(gimple_call_lhs(stmt));
    else
      copy(stmt);
  }

  // LOOP is followed by at least one statement, so that two of its runs never share a group of
  // lanes.
  void lift_opaque(const OpaqueLoop &loop) {
    if (!lifted_loops_.insert(&loop).second)
      return;
    basic_block before = loop_preheader_edge(loop.loop)->src;
    const StatementId predicate = predicates_.of(region_.find(before)->path);
    Source source;
    source.opaque = &loop;
    source.location = loop_place(loop.loop);
    const auto add = [&](tree type, std::vector<StatementId> operands) {
      const StatementId id = draft_.add(Kind::Call, draft_.place_in(before, Place::Test), type,
                                        std::move(operands), source);
      draft_[id].predicate = predicate;
      draft_[id].work = work_of_opaque(draft_[id].work, source);
      draft_[id].work.frequency = predicate == none ? 1 : frequency(before);
      return id;
    };
    std::vector<StatementId> operands;
    for (tree name : loop.inputs())
      if (region_.defines(name)) {
        source.names.push_back(name);
        operands.push_back(value(name));
      }
    add(integer_type_node, operands);
    source.follows_loop = true;
    for (gphi *phi : value_phis(loop.join)) {
      source.result = phi;
      results_[{&loop, phi}] = add(TREE_TYPE(gimple_phi_result(phi)), {});
    }
    if (!source.result)
      add(integer_type_node, {});
  }

  // Makes one store of CURSOR's last value in the place of all its accesses.
  bool store_after_loop(const Cursor &cursor) {
    gimple *store = cursor.last_store;
    tree type = TREE_TYPE(gimple_assign_lhs(cursor.first_load));
    const MaybeForm last = forms_.at_exit(forms_.of_cursor(cursor, store), first_loop);
    if (!last || !accesses_[store].affine() || !conditions_.meet(last->needs, true))
      return false;
    Source source;
    source.stmt = store;
    source.location = gimple_location(store);
    const StatementId stored = index(last, draft_.place_after(first_loop), type);
    const StatementId id =
        draft_.add(Kind::Store, draft_.place_after(first_loop), type, {stored}, source);
    draft_[id].access = accesses_[store];
    draft_[id].access.preloaded = true;
    draft_[id].work = work_of(store);
    draft_[id].text = accessed_name(store);
    return stored != none;
  }

  // Each becomes a load ahead of the nest, which no store may change.
  void record_preloads() {
    for (gimple *load : conditions_.preloads())
      if (invariants_.exposed(load))
        draft_[draft_.load_ahead(load, accesses_[load])].access.preloaded = true;
  }

  // And so does each array that the guard scans.
  void record_scans() {
    for (const auto &[id, range] : conditions_.scanned()) {
      const Need &need = range.need;
      if (need.subject &&
          (range.is_relied_on || nest_.symbols[*need.subject].kind == Symbol::Kind::Element))
        symbols_.set_range(*need.subject, range.first, range.last);
      if (!range.is_relied_on || !invariants_.exposed(need.load))
        continue;
      Access array;
      array.size = long{int_size_in_bytes(TREE_TYPE(gimple_assign_lhs(need.load)))};
      array.reach = {symbols_.object(need.base), range.first, range.last + Polynomial(array.size)};
      array.preloaded = true;
      draft_.load_ahead(need.load, array);
    }
  }

  MaybeRefusal lift_outputs() {
    const LoopId root = region_.last_root();
    edge exit = region_.loops[root].exit;
    const auto hand_on = [&](tree name, StatementId last) {
      Source source;
      source.value = name;
      draft_.add(Kind::Output, {none, static_cast<long>(region_.blocks.size()), 0}, TREE_TYPE(name),
                 {last}, source);
    };
    // After a prefix, it is the loop itself that goes on.
    if (region_.is_prefix) {
      for (gphi_iterator it = gsi_start_phis(region_.root->header); !gsi_end_p(it); gsi_next(&it))
        if (tree name = gimple_phi_result(it.phi()); !virtual_operand_p(name))
          hand_on(name, value_after(PHI_ARG_DEF_FROM_EDGE(it.phi(), loop_latch_edge(region_.root)),
                                    root));
      return std::nullopt;
    }
    for (gphi_iterator it = gsi_start_phis(exit->dest); !gsi_end_p(it); gsi_next(&it)) {
      tree name = PHI_ARG_DEF_FROM_EDGE(it.phi(), exit);
      if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(gimple_phi_result(it.phi())))
        return Refusal{"irregular-control-flow",
                       "a value that it computes is live across setjmp or a computed goto"};
      if (!virtual_operand_p(name) && region_.defines(name))
        hand_on(name, value_after(region_.on_leaving(name), root));
    }
    for (tree name : names_from_between(region_))
      hand_on(name, value(name));
    return std::nullopt;
  }

  StatementId value(tree operand) {
    if (!region_.defines(operand))
      return draft_.invariant(operand);
    if (const auto found = values_.find(SSA_NAME_VERSION(operand)); found != values_.end())
      return found->second;
    gimple *definition = SSA_NAME_DEF_STMT(operand);
    auto *phi = dyn_cast<gphi *>(definition);
    const StatementId id = phi ? phi_value(phi) : statement_value(definition);
    return values_[SSA_NAME_VERSION(operand)] = id;
  }

  StatementId statement_value(gimple *stmt) {
    tree name = gimple_get_lhs(stmt);
    if (conditions_.preloaded(stmt))
      return draft_.invariant(name);
    const Place place = draft_.place_in(gimple_bb(stmt), indices_[stmt]);
    if (const Cursor *cursor = cursor_of(cursors_, stmt))
      return index(forms_.of_cursor(*cursor, stmt), place, TREE_TYPE(name));
    if (region_.ring_at(name))
      if (const StatementId id = index(forms_.of(name, gimple_bb(stmt)), place, TREE_TYPE(name));
          id != none)
        return id;
    if (const StatementId id = lift_window(name, place, region_, symbols_, forms_, conditions_,
                                           draft_, [this](tree it) { return value(it); });
        id != none)
      return id;
    // The guard has shown that it does not overflow.
    if (is_sanitizer_check(stmt))
      return wrapping(checked_code(stmt), place, stmt);
    return copy(stmt);
  }

  // CODE on the two arguments of CALL, in unsigned arithmetic, since it runs under any predicate.
  StatementId wrapping(tree_code code, const Place &place, gimple *call) {
    tree type = TREE_TYPE(gimple_call_lhs(call));
    const location_t location = gimple_location(call);
    std::vector<StatementId> operands;
    for (const unsigned i : {0, 1})
      operands.push_back(draft_.compute(NOP_EXPR, place, unsigned_type_for(type),
                                        {value(gimple_call_arg(call, i))}, location));
    const StatementId result =
        draft_.compute(code, place, unsigned_type_for(type), operands, location);
    return draft_.compute(NOP_EXPR, place, type, {result}, location);
  }

  // The share of its loop's iterations in which BLOCK does its work.
  double frequency(basic_block block) const {
    const LoopId id = region_.find(block)->loop;
    const profile_count top = region_.loops[id].loop->header->count;
    double share = 1;
    if (block->count.initialized_p() && top.nonzero_p())
      share = std::min(1.0, block->count.to_sreal_scale(top).to_double());
    const Path &approach = region_.paths[predicates_.approach(id)];
    if (approach.kind == Path::Kind::Branch)
      return share * frequency(approach.taken->dest);
    if (approach.kind == Path::Kind::Merge)
      return share * frequency(approach.block);
    const LoopId parent = region_.loops[id].parent;
    return parent == none ? share : share * frequency(region_.loops[parent].loop->header);
  }

  // The block in whose place STMT runs. The instruction for a square root runs for any argument: it
  // gives a NaN where the library does, which is then called only to set errno.
  static basic_block home_of(gimple *stmt) {
    basic_block block = gimple_bb(stmt);
    const std::optional<SquareRoot> root = is_gimple_call(stmt) && single_pred_p(block)
                                               ? square_root_after(single_pred(block))
                                               : std::nullopt;
    return root && root->instruction == stmt ? single_pred(block) : block;
  }

  // Such a call gets a constant argument, so that GCC removes it even if its condition is buffered.
  static bool is_never_called(const gimple *stmt) {
    basic_block block = gimple_bb(stmt);
    return sets_only_errno(stmt) && gimple_call_num_args(stmt) == 1 && single_pred_p(block) &&
           (single_pred_edge(block)->flags & EDGE_FALSE_VALUE) &&
           is_needless_domain_test(test_ending(single_pred(block)));
  }

  static Kind kind_of(const gimple *stmt) {
    if (is_access(stmt))
      return gimple_vdef(stmt) ? Kind::Store : Kind::Load;
    return gimple_vuse(stmt) ? Kind::Call : Kind::Compute;
  }

  StatementId copy(gimple *stmt) {
    basic_block block = home_of(stmt);
    const Kind kind = kind_of(stmt);
    const Place place =
        draft_.place_in(block, block == gimple_bb(stmt) ? indices_[stmt] : Place::Test - 1);
    if (is_gimple_assign(stmt) && gimple_num_ops(stmt) == 3 &&
        TREE_TYPE(gimple_assign_lhs(stmt)) == boolean_type_node)
      if (const StatementId apart =
              predicates_.of_merged_tests(gimple_assign_rhs_code(stmt), gimple_assign_rhs1(stmt),
                                          gimple_assign_rhs2(stmt), place, gimple_bb(stmt));
          apart != none)
        return apart;
    Source source;
    source.stmt = stmt;
    source.location = gimple_location(stmt);
    std::vector<StatementId> operands;
    if (kind == Kind::Store)
      operands.push_back(value(gimple_assign_rhs1(stmt)));
    if (!is_access(stmt) || !accesses_[stmt].affine())
      for (tree name : names_used_by(stmt))
        if (region_.defines(name)) {
          source.names.push_back(name);
          operands.push_back(value(is_never_called(stmt) ? build_one_cst(TREE_TYPE(name)) : name));
        }
    StatementId predicate = predicates_.of(region_.find(block)->path);
    source.speculative =
        predicate != none && block == gimple_bb(stmt) && cheaper_than_a_branch(block);
    predicate = source.speculative ? none : predicate;
    tree result = gimple_get_lhs(stmt);
    const StatementId id = draft_.add(
        kind, place, result ? TREE_TYPE(result) : gimple_call_return_type(as_a<gcall *>(stmt)),
        operands, source);
    Statement &made = draft_[id];
    made.predicate = predicate;
    made.work = kind == Kind::Call ? work_of_library_call(made.work) : work_of(stmt);
    made.work.frequency = predicate == none ? 1 : frequency(block);
    if (is_access(stmt)) {
      made.access = accesses_[stmt];
      made.text = accessed_name(stmt);
      made.work.vectorizable &= kind == Kind::Store || !would_be_overread(made);
    } else if (is_gimple_assign(stmt)) {
      describe_logic(id, stmt);
    } else if (kind == Kind::Call && gimple_call_fndecl(stmt)) {
      made.text = tree_text(gimple_call_fndecl(stmt));
    }
    return id;
  }

  void describe_logic(StatementId id, gimple *stmt) {
    const tree_code code = gimple_assign_rhs_code(stmt);
    if (TREE_CODE_CLASS(code) == tcc_comparison) {
      if (TREE_CODE(TREE_TYPE(gimple_assign_lhs(stmt))) == BOOLEAN_TYPE)
        predicates_.describe_test(id, code, gimple_assign_rhs1(stmt), gimple_assign_rhs2(stmt),
                                  gimple_bb(stmt));
      return;
    }
    // The model's operands must be the statement's own, in their order.
    for (unsigned i = 1; i < gimple_num_ops(stmt); i++)
      if (tree operand = gimple_op(stmt, i); i > draft_[id].operands.size() ||
                                             !region_.defines(operand) ||
                                             draft_[id].operands[i - 1] != value(operand))
        return;
    draft_[id].logic = logic_of(code, TREE_TYPE(gimple_assign_lhs(stmt)));
  }

  // Whether emit/overread.h will keep LOAD from the vectorizer.
  bool would_be_overread(const Statement &load) const {
    if (load.loop == none)
      return false;
    const std::optional<Integer> stride = nest_.stride(load.access, load.loop);
    return vectorizer_overreads_backwards && stride && *stride < -load.access.size;
  }

  // FORM as a statement, if it stands without further assumptions; none if not.
  StatementId index(const MaybeForm &form, const Place &place, tree type) {
    if (!form || !forms_.is_plain(*form) || !conditions_.meet(form->needs, false))
      return none;
    Source source;
    source.value = form->base;
    const StatementId id = draft_.add(Kind::Index, place, type, {}, source);
    draft_[id].index = form->value;
    draft_[id].work.slots = 1;
    return id;
  }

  StatementId phi_value(gphi *phi) {
    basic_block block = gimple_bb(phi);
    if (block == block->loop_father->header) {
      const StatementId counter = index(forms_.induction(phi), draft_.place_in(block, Place::Reads),
                                        TREE_TYPE(gimple_phi_result(phi)));
      return counter != none ? counter : carried_.read(phi);
    }
    const std::vector<edge> arriving = region_.edges_into(block);
    if (const std::optional<SquareRoot> root =
            square_root_after(get_immediate_dominator(CDI_DOMINATORS, block));
        root && arriving.size() == 2 && is_result_of(phi, *root))
      return value(gimple_call_lhs(root->instruction));
    if (arriving.size() == 2)
      for (const unsigned side : {0, 1})
        if (is_accumulator(phi, arriving[side], arriving[1 - side]))
          return argument(phi, arriving[side]);

    StatementId chosen = argument(phi, arriving.back());
    for (std::size_t i = arriving.size() - 1; i-- > 0;)
      chosen = draft_.compute(
          COND_EXPR, draft_.place_in(block, Place::Joins), TREE_TYPE(gimple_phi_result(phi)),
          {predicates_.of(region_.edge_paths.at(arriving[i])), argument(phi, arriving[i]), chosen},
          UNKNOWN_LOCATION);
    return chosen;
  }

  static bool is_result_of(gphi *phi, const SquareRoot &root) {
    const auto gives = [&](gcall *call) {
      edge out = single_succ_edge(gimple_bb(call));
      return out->dest == gimple_bb(phi) &&
             PHI_ARG_DEF_FROM_EDGE(phi, out) == gimple_call_lhs(call);
    };
    return gives(root.instruction) && gives(root.library);
  }

  StatementId argument(gphi *phi, edge incoming) {
    if (const OpaqueLoop *loop = region_.opaque_at(incoming->src)) {
      lift_opaque(*loop);
      return results_.at({loop, phi});
    }
    return value_after(PHI_ARG_DEF_FROM_EDGE(phi, incoming), region_.loop_left_by(incoming));
  }

  // OPERAND once the loop LEFT has ended, unless that is none.
  StatementId value_after(tree operand, LoopId left) {
    return left != none && region_.defines(operand) &&
                   flow_bb_inside_loop_p(region_.loops[left].loop,
                                         gimple_bb(SSA_NAME_DEF_STMT(operand)))
               ? last_value(operand, left)
               : value(operand);
  }

  // Whether PHI takes a variable's final value by THROUGH, which its loop is on, and its initial
  // value by AROUND. The final value is then right either way.
  bool is_accumulator(gphi *phi, edge through, edge around) {
    const StatementId last = argument(phi, through);
    if (draft_[last].kind != Kind::Final)
      return false;
    const CarriedVariables::Variable &variable = carried_[draft_[last].variable];
    const RegionLoop &loop = region_.loops[variable.loop];
    return variable.phi && region_.edge_paths.at(through) == region_.paths[loop.entry].parent &&
           predicates_.approach(variable.loop) == region_.find(gimple_bb(phi))->path &&
           value(PHI_ARG_DEF_FROM_EDGE(variable.phi, loop_preheader_edge(loop.loop))) ==
               argument(phi, around);
  }

  // What NAME is after the last iteration of LOOP.
  StatementId last_value(tree name, LoopId loop) {
    const StatementId counter =
        index(forms_.at_exit(forms_.of(name, region_.loops[loop].exit->src), loop),
              draft_.place_after(loop), TREE_TYPE(name));
    return counter != none ? counter : carried_.read_last(name, loop);
  }

  const Region &region_;
  const Cursors &cursors_;
  Invariants &invariants_;
  Symbols &symbols_;
  Forms &forms_;
  Conditions &conditions_;
  Nest &nest_;
  Draft draft_;
  Predicates predicates_;
  CarriedVariables carried_;
  std::map<gimple *, long> indices_; // Within the block.
  std::map<gimple *, Access> accesses_;
  std::map<unsigned, StatementId> values_; // By SSA version.
  std::set<const OpaqueLoop *> lifted_loops_;
  std::map<std::pair<const OpaqueLoop *, gphi *>, StatementId> results_;
};

} // namespace

Result<Origins> lift_statements(const Region &region, const Cursors &cursors,
                                Invariants &invariants, Symbols &symbols, Forms &forms,
                                Conditions &conditions, Nest &nest) {
  return StatementLifter(region, cursors, invariants, symbols, forms, conditions, nest).run();
}

} // namespace cleave
