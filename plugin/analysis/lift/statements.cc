#include "analysis/lift/statements.h"

#include "analysis/lift/accesses.h"
#include "analysis/lift/predicates.h"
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

class StatementLifter {
public:
  StatementLifter(Lifted &lifted, Invariants &invariants, Forms &forms, Conditions &conditions)
      : lifted_(lifted), region_(lifted.region), invariants_(invariants), forms_(forms),
        conditions_(conditions), draft_(lifted),
        predicates_(lifted, conditions, draft_, [this](tree operand) { return value(operand); }) {}

  MaybeRefusal run() {
    // Addresses come first, since they decide which loads the guard takes over.
    for (basic_block block : region_.blocks) {
      long index = 0;
      for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it)) {
        gimple *stmt = gsi_stmt(it);
        indices_[stmt] = index++;
        if (gimple_vuse(stmt) && !gimple_clobber_p(stmt))
          accesses_[stmt] = lift_access(lifted_, forms_, conditions_, stmt, true);
      }
    }
    for (gimple *store : region_.stores)
      if (region_.find(gimple_bb(store)))
        copy(store);
    if (MaybeRefusal refusal = lift_outputs())
      return refusal;
    for (LoopId id = 1; id < region_.loops.size(); id++) {
      const StatementId entered = predicates_.of(region_.paths[region_.loops[id].entry].parent);
      const StatementId gate = predicates_.of(predicates_.approach(id));
      lifted_.nest.loops[id].entered = entered;
      lifted_.nest.loops[id].gate = gate;
    }
    // Each may bring up more of its kind.
    for (unsigned number = 0; number < lifted_.nest.variables; number++)
      finish_variable(variables_[number]);
    for (gimple *load : conditions_.preloads())
      if (invariants_.exposed(load))
        draft_[load_ahead(load, accesses_[load])].access.preloaded = true;
    draft_.finish();
    return std::nullopt;
  }

private:
  // A value that a loop hands from one iteration to the next, or to the code after it.
  struct Carried {
    LoopId loop;
    gphi *phi; // Null if only the last value is used.
    tree next;
    unsigned number;
    StatementId final = none;
  };

  MaybeRefusal lift_outputs() {
    edge exit = region_.loops[0].exit;
    for (gphi_iterator it = gsi_start_phis(exit->dest); !gsi_end_p(it); gsi_next(&it)) {
      tree name = PHI_ARG_DEF_FROM_EDGE(it.phi(), exit);
      if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(gimple_phi_result(it.phi())))
        return Refusal{"irregular-control-flow",
                       "a value that it computes is live across setjmp or a computed goto"};
      if (virtual_operand_p(name) || !region_.defines(name))
        continue;
      Source source;
      source.value = name;
      tree last = region_.on_leaving(name);
      draft_.add(Kind::Output, {none, static_cast<long>(region_.blocks.size()), 0}, TREE_TYPE(name),
                 {region_.defines(last) ? last_value(last, 0) : value(last)}, source);
    }
    return std::nullopt;
  }

  StatementId value(tree operand) {
    if (!region_.defines(operand))
      return draft_.invariant(operand);
    if (const auto found = values_.find(SSA_NAME_VERSION(operand)); found != values_.end())
      return found->second;
    gimple *definition = SSA_NAME_DEF_STMT(operand);
    auto *phi = dyn_cast<gphi *>(definition);
    const StatementId id = conditions_.preloaded(definition) ? draft_.invariant(operand)
                           : phi                             ? phi_value(phi)
                                                             : copy(definition);
    return values_[SSA_NAME_VERSION(operand)] = id;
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
    return id ? share * frequency(region_.loops[region_.loops[id].parent].loop->header) : share;
  }

  StatementId copy(gimple *stmt) {
    basic_block block = gimple_bb(stmt);
    const bool memory = gimple_vuse(stmt) != NULL_TREE;
    const bool store = gimple_vdef(stmt) != NULL_TREE;
    Source source;
    source.stmt = stmt;
    source.location = gimple_location(stmt);
    std::vector<StatementId> operands;
    if (store)
      operands.push_back(value(gimple_assign_rhs1(stmt)));
    if (!memory || !accesses_[stmt].affine())
      for (tree name : names_used_by(stmt))
        if (region_.defines(name)) {
          source.names.push_back(name);
          operands.push_back(value(name));
        }
    StatementId predicate = predicates_.of(region_.find(block)->path);
    source.speculative = predicate != none && cheaper_than_a_branch(block);
    predicate = source.speculative ? none : predicate;
    const StatementId id = draft_.add(store    ? Kind::Store
                                      : memory ? Kind::Load
                                               : Kind::Compute,
                                      draft_.place_in(block, indices_[stmt]),
                                      TREE_TYPE(gimple_get_lhs(stmt)), operands, source);
    Statement &made = draft_[id];
    made.predicate = predicate;
    made.work = work_of(stmt);
    made.work.frequency = predicate == none ? 1 : frequency(block);
    if (memory) {
      made.access = accesses_[stmt];
      made.text = accessed_name(stmt);
      made.work.vectorizable &= store || !would_be_overread(made);
    }
    return id;
  }

  // Whether emit/overread.h will keep LOAD from the vectorizer.
  bool would_be_overread(const Statement &load) const {
    const std::optional<Integer> stride = lifted_.nest.stride(load.access, load.loop);
    return vectorizer_overreads_backwards && stride && *stride < -load.access.size;
  }

  // A load before the nest of what STMT loads or stores.
  StatementId load_ahead(gimple *stmt, const Access &access) {
    Source source;
    source.stmt = stmt;
    source.location = gimple_location(stmt);
    const StatementId id =
        draft_.add(Kind::Load, {}, TREE_TYPE(gimple_assign_lhs(stmt)), {}, source);
    draft_[id].access = access;
    draft_[id].text = accessed_name(stmt);
    return id;
  }

  // FORM as a statement, if it stands without further assumptions; none if not.
  StatementId index(const MaybeForm &form, const Place &place, tree type) {
    if (!form || !conditions_.meet(form->needs, false))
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
      return counter != none ? counter : read_variable(phi);
    }
    std::vector<edge> arriving;
    for (edge incoming : block->preds)
      if (region_.edge_paths.count(incoming))
        arriving.push_back(incoming);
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

  StatementId argument(gphi *phi, edge incoming) {
    tree operand = PHI_ARG_DEF_FROM_EDGE(phi, incoming);
    const LoopId left = region_.loop_left_by(incoming);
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
    const Carried &variable = variables_[draft_[last].variable];
    const RegionLoop &loop = region_.loops[variable.loop];
    return variable.phi && region_.edge_paths.at(through) == region_.paths[loop.entry].parent &&
           predicates_.approach(variable.loop) == region_.find(gimple_bb(phi))->path &&
           value(PHI_ARG_DEF_FROM_EDGE(variable.phi, loop_preheader_edge(loop.loop))) ==
               argument(phi, around);
  }

  Place before(LoopId loop) const {
    Place place = draft_.place_in(region_.loops[loop].loop->header, Place::Inits);
    place.loop = region_.loops[loop].parent;
    return place;
  }

  Place after(LoopId loop) const {
    Place place = draft_.place_in(region_.loops[loop].loop->latch, Place::Finals);
    place.loop = region_.loops[loop].parent;
    return place;
  }

  StatementId access_variable(Kind kind, const Carried &variable, const Place &place,
                              std::vector<StatementId> operands) {
    tree name = variable.phi ? gimple_phi_result(variable.phi) : variable.next;
    Source source;
    if (TREE_CODE(variable.next) == SSA_NAME)
      source.location = gimple_location(SSA_NAME_DEF_STMT(variable.next));
    const StatementId id = draft_.add(kind, place, TREE_TYPE(name), std::move(operands), source);
    Statement &made = draft_[id];
    made.variable = variable.number;
    made.carrier = variable.loop;
    made.text = user_name(name);
    made.line = made.line ? made.line : lifted_.nest.loops[variable.loop].line;
    return id;
  }

  Carried &variable_for(LoopId loop, gphi *phi, tree next) {
    for (Carried &known : variables_)
      if (known.loop == loop && known.phi == phi && known.next == next)
        return known;
    variables_.push_back({loop, phi, next, lifted_.nest.variables++});
    return variables_.back();
  }

  StatementId read_variable(gphi *phi) {
    basic_block header = gimple_bb(phi);
    Carried &variable =
        variable_for(region_.find(header)->loop, phi,
                     PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(header->loop_father)));
    return access_variable(Kind::Read, variable, draft_.place_in(header, Place::Reads), {});
  }

  // What NAME is after the last iteration of LOOP.
  StatementId last_value(tree name, LoopId loop) {
    const StatementId counter = index(forms_.at_exit(name, loop), after(loop), TREE_TYPE(name));
    if (counter != none)
      return counter;
    class loop *source = region_.loops[loop].loop;
    gphi *carrier = nullptr;
    for (gphi_iterator it = gsi_start_phis(source->header); !gsi_end_p(it); gsi_next(&it))
      if (PHI_ARG_DEF_FROM_EDGE(it.phi(), loop_latch_edge(source)) == name)
        carrier = it.phi();
    Carried &variable = variable_for(loop, carrier, name);
    if (variable.final == none)
      variable.final = access_variable(Kind::Final, variable, after(loop), {});
    return variable.final;
  }

  // The first value of PHI. If that was loaded or stored just before the nest and the next is
  // loaded too, it is loaded again, which shows that the variable only holds an element of an
  // array.
  StatementId first_value(gphi *phi, StatementId next) {
    tree name = PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(gimple_bb(phi)->loop_father));
    const gphi *memory = get_virtual_phi(region_.root->header);
    if (gimple_bb(phi) != region_.root->header || !memory || TREE_CODE(name) != SSA_NAME ||
        (draft_[next].kind != Kind::Load && draft_[next].kind != Kind::Read))
      return value(name);
    tree state = PHI_ARG_DEF_FROM_EDGE(memory, loop_preheader_edge(region_.root));
    gimple *access = SSA_NAME_DEF_STMT(name);
    if (!gimple_assign_load_p(access) || gimple_vuse(access) != state) {
      access = SSA_NAME_DEF_STMT(state);
      if (!gimple_assign_single_p(access) || gimple_assign_rhs1(access) != name)
        return value(name);
    }
    if (gimple_has_volatile_ops(access) || stmt_could_throw_p(cfun, access))
      return value(name);
    const Access element = lift_access(lifted_, forms_, conditions_, access, false);
    return element.affine() ? load_ahead(access, element) : value(name);
  }

  void finish_variable(const Carried &variable) {
    const LoopId id = variable.loop;
    class loop *loop = region_.loops[id].loop;
    const StatementId next = value(variable.next);
    std::vector<StatementId> initial;
    if (variable.phi && lifted_.peeled) {
      Source source;
      source.starts = variable.phi;
      initial = {
          draft_.add(Kind::Invariant, {}, TREE_TYPE(gimple_phi_result(variable.phi)), {}, source)};
    } else if (variable.phi) {
      initial = {first_value(variable.phi, next)};
    }
    access_variable(Kind::Init, variable, before(id), initial);
    access_variable(Kind::Update, variable, draft_.place_in(loop->latch, Place::Updates), {next});
  }

  Lifted &lifted_;
  const Region &region_;
  Invariants &invariants_;
  Forms &forms_;
  Conditions &conditions_;
  Draft draft_;
  Predicates predicates_;
  std::map<gimple *, long> indices_; // Within the block.
  std::map<gimple *, Access> accesses_;
  std::map<unsigned, StatementId> values_; // By SSA version.
  std::deque<Carried> variables_;          // By number.
};

} // namespace

MaybeRefusal lift_statements(Lifted &lifted, Invariants &invariants, Forms &forms,
                             Conditions &conditions) {
  return StatementLifter(lifted, invariants, forms, conditions).run();
}

} // namespace cleave
