#include "gcc/gcc.h"

#include "passes/address/groups.h"
#include "gcc/remarks.h"
#include "gcc/text.h"
#include "math/affine.h"
#include "passes/address/statics.h"

namespace cleave {
namespace {

using Form = std::optional<Affine>;

// Longer sums are not addresses, and would make the analysis quadratic.
constexpr size_t max_terms = 6;

// VALUE modulo the width of a pointer, as the signed number that RTL would hold.
HOST_WIDE_INT wrapped(const Integer &value) {
  const Integer half = Integer::power_of_two(GET_MODE_BITSIZE(Pmode) - 1);
  if (value >= -half && value < half)
    return value.to_long();
  return (floor_mod(value + half, half * 2) - half).to_long();
}

bool is_pseudo(const_rtx x) { return REG_P(x) && !HARD_REGISTER_P(x); }

// The SET of INSN, if the instruction does nothing else but clobber.
rtx sole_set(const rtx_insn *insn) {
  rtx pattern = PATTERN(insn);
  if (GET_CODE(pattern) == PARALLEL) {
    for (int i = 1; i < XVECLEN(pattern, 0); i++)
      if (GET_CODE(XVECEXP(pattern, 0, i)) != CLOBBER)
        return nullptr;
    pattern = XVECEXP(pattern, 0, 0);
  }
  return GET_CODE(pattern) == SET ? pattern : nullptr;
}

// Whether INSN is one whose addresses mean only what they say. Unspecified operations include the
// stack protector, which must not leave its addresses in registers, and relocation sequences.
bool is_ordinary(const rtx_insn *insn) {
  if (!NONJUMP_INSN_P(insn) || RTX_FRAME_RELATED_P(insn) || GET_CODE(PATTERN(insn)) == USE ||
      GET_CODE(PATTERN(insn)) == CLOBBER)
    return false;
  subrtx_iterator::array_type array;
  FOR_EACH_SUBRTX (part, array, PATTERN(insn), ALL)
    if (*part && (GET_CODE(*part) == UNSPEC || GET_CODE(*part) == UNSPEC_VOLATILE))
      return false;
  return true;
}

bool is_plain_data(const_rtx symbol) {
  return !SYMBOL_REF_FUNCTION_P(symbol) && !CONSTANT_POOL_ADDRESS_P(symbol) &&
         SYMBOL_REF_TLS_MODEL(symbol) == TLS_MODEL_NONE;
}

// The source of SET in INSN, or the constant that it loads from a literal pool.
rtx source_of(const rtx_insn *insn, rtx set) {
  const rtx source = SET_SRC(set);
  if (!MEM_P(source) || !MEM_READONLY_P(source) || MEM_VOLATILE_P(source) || flag_pic ||
      side_effects_p(source))
    return source;
  const rtx note = find_reg_equal_equiv_note(insn);
  return note && CONSTANT_P(XEXP(note, 0)) ? XEXP(note, 0) : avoid_constant_pool_reference(source);
}

class GroupFinder {
public:
  GroupFinder(AddressFlow &flow, AddressGroups &result) : flow_(flow), result_(result) {}

  void scan(Point point);

private:
  Name *name_of(rtx reg, RegisterVersion version);
  Name *name_at(rtx reg, Point point) { return name_of(reg, flow_.version_at(REGNO(reg), point)); }
  std::vector<Name *> names_in(rtx expression, Point point);
  Affine new_leaf(rtx root);
  Affine form_of(Name *name);
  Form evaluate(rtx x, Point point);
  Form evaluate_sum(rtx x, Point point);
  Form evaluate_extension(rtx x, Point point);
  Form evaluate_low_part(rtx x, Point point);
  AddressGroup &group_of(const Affine &form);
  void scan_accesses(Point point);
  void scan_set(Point point);

  AddressFlow &flow_;
  AddressGroups &result_;
  // By variable: the symbol or frame pointer that it stands for, or null.
  std::vector<rtx> roots_;
  std::map<std::tuple<unsigned, Point, bool>, Name *> names_;
  // Only ever searched, so the order of the pointers does not matter.
  std::map<const Name *, Affine> forms_;
  std::map<std::tuple<const Name *, rtx_code, machine_mode>, Affine> extensions_;
  std::map<std::string, Affine> symbols_;
  Form frame_;
  // From the variable part of a form to an index into the groups.
  std::map<Affine, size_t> groups_;
};

Name *GroupFinder::name_of(rtx reg, RegisterVersion version) {
  Name *&name = names_[{REGNO(reg), version.start, version.is_set}];
  if (!name) {
    name = &result_.names.emplace_back();
    name->reg = reg;
    name->version = version;
    name->is_only_value = version.is_set && DF_REG_DEF_COUNT(REGNO(reg)) == 1 &&
                          reg != pic_offset_table_rtx &&
                          !bitmap_bit_p(DF_LR_IN(flow_.block(0)), REGNO(reg));
  }
  return name;
}

std::vector<Name *> GroupFinder::names_in(rtx expression, Point point) {
  std::vector<Name *> names;
  subrtx_var_iterator::array_type array;
  FOR_EACH_SUBRTX_VAR (part, array, expression, NONCONST)
    if (*part && is_pseudo(*part))
      names.push_back(name_at(*part, point));
  return names;
}

Affine GroupFinder::new_leaf(rtx root) {
  roots_.push_back(root);
  return Affine::variable(roots_.size() - 1);
}

Affine GroupFinder::form_of(Name *name) {
  const auto [entry, is_new] = forms_.try_emplace(name);
  if (is_new) {
    entry->second = new_leaf(nullptr);
    group_of(entry->second).holders.push_back({name, 0});
  }
  return entry->second;
}

Form GroupFinder::evaluate_sum(rtx x, Point point) {
  const Form left = evaluate(XEXP(x, 0), point);
  const Form right = evaluate(XEXP(x, 1), point);
  if (!left || !right)
    return std::nullopt;
  const Affine sum = GET_CODE(x) == PLUS ? *left + *right : *left - *right;
  // To alias analysis p + (q - p) points into p's object, so it cannot stand in for q.
  for (const auto &term : left->terms())
    if (sum.coefficient(term.variable) == 0)
      return std::nullopt;
  return sum.terms().size() <= max_terms ? Form(sum) : std::nullopt;
}

// Equal extensions of one value are one variable.
Form GroupFinder::evaluate_extension(rtx x, Point point) {
  rtx inner = XEXP(x, 0);
  const machine_mode mode = GET_MODE(inner);
  if (SUBREG_P(inner) && subreg_lowpart_p(inner) && !paradoxical_subreg_p(inner))
    inner = SUBREG_REG(inner);
  if (!is_pseudo(inner))
    return std::nullopt;
  const auto [entry, is_new] = extensions_.try_emplace({name_at(inner, point), GET_CODE(x), mode});
  if (is_new)
    entry->second = new_leaf(nullptr);
  return entry->second;
}

Form GroupFinder::evaluate_low_part(rtx x, Point point) {
  if (!is_pseudo(XEXP(x, 0)))
    return std::nullopt;
  const rtx high = name_at(XEXP(x, 0), point)->source;
  return high && GET_CODE(high) == HIGH ? evaluate(XEXP(x, 1), point) : std::nullopt;
}

Form GroupFinder::evaluate(rtx x, Point point) {
  if (CONST_INT_P(x))
    return Affine(INTVAL(x));
  if (GET_MODE(x) != Pmode)
    return std::nullopt;
  switch (GET_CODE(x)) {
  case REG:
    if (x != frame_pointer_rtx)
      return is_pseudo(x) ? Form(form_of(name_at(x, point))) : std::nullopt;
    if (!frame_)
      frame_ = new_leaf(x);
    return frame_;
  case SYMBOL_REF: {
    if (!is_plain_data(x))
      return std::nullopt;
    const auto [entry, is_new] = symbols_.try_emplace(XSTR(x, 0));
    if (is_new)
      entry->second = new_leaf(x);
    return entry->second;
  }
  case CONST:
    return evaluate(XEXP(x, 0), point);
  case LO_SUM:
    return evaluate_low_part(x, point);
  case PLUS:
  case MINUS:
    return evaluate_sum(x, point);
  case MULT:
  case ASHIFT: {
    const Form left = evaluate(XEXP(x, 0), point);
    const Form right = evaluate(XEXP(x, 1), point);
    if (!left || !right)
      return std::nullopt;
    const bool swap = GET_CODE(x) == MULT && left->is_constant();
    const Affine &factor = swap ? *left : *right;
    const HOST_WIDE_INT amount = wrapped(factor.constant());
    if (!factor.is_constant() || amount <= 0 || (GET_CODE(x) == ASHIFT && amount > 30))
      return std::nullopt;
    return (swap ? *right : *left) * (GET_CODE(x) == MULT ? amount : HOST_WIDE_INT_1 << amount);
  }
  case SIGN_EXTEND:
  case ZERO_EXTEND:
    return evaluate_extension(x, point);
  default:
    return std::nullopt;
  }
}

AddressGroup &GroupFinder::group_of(const Affine &form) {
  const auto [entry, is_new] = groups_.try_emplace(form - form.constant(), result_.groups.size());
  if (is_new) {
    AddressGroup &group = result_.groups.emplace_back();
    if (form.is_constant())
      group.root = const0_rtx;
    else if (form.terms().size() == 1 && form.terms()[0].coefficient == 1)
      group.root = roots_[form.terms()[0].variable];
  }
  return result_.groups[entry->second];
}

void GroupFinder::scan_accesses(Point point) {
  // An instruction that updates memory mentions it twice, and both must change together.
  std::vector<std::vector<rtx *>> operands;
  subrtx_ptr_iterator::array_type array;
  FOR_EACH_SUBRTX_PTR (part, array, &PATTERN(flow_.insn(point)), NONCONST) {
    const rtx memory = **part;
    if (!memory || !MEM_P(memory))
      continue;
    part.skip_subrtxes();
    if (GET_MODE(memory) == BLKmode || !ADDR_SPACE_GENERIC_P(MEM_ADDR_SPACE(memory)))
      continue;
    const auto same = std::find_if(operands.begin(), operands.end(), [&](const auto &known) {
      return rtx_equal_p(*known[0], memory);
    });
    if (same == operands.end())
      operands.push_back({*part});
    else if (std::find(same->begin(), same->end(), *part) == same->end())
      same->push_back(*part);
  }

  for (std::vector<rtx *> &memory : operands) {
    const rtx address = XEXP(*memory[0], 0);
    const Form form = evaluate(address, point);
    if (!form)
      continue;
    AddressUse use{point, wrapped(form->constant()), std::move(memory), nullptr, address, {}};
    const std::vector<Name *> names = names_in(address, point);
    for (size_t i = 0; i < use.memory.size(); i++)
      use.operands.insert(use.operands.end(), names.begin(), names.end());
    group_of(*form).uses.push_back(std::move(use));
  }
}

void GroupFinder::scan_set(Point point) {
  const rtx set = sole_set(flow_.insn(point));
  if (!set || !REG_P(SET_DEST(set)) || GET_MODE(SET_DEST(set)) != Pmode)
    return;
  const rtx target = SET_DEST(set);
  const rtx source = source_of(flow_.insn(point), set);
  Form form = evaluate(source, point);
  // Repeated multiplication would otherwise make numbers of any length.
  if (form && std::any_of(form->terms().begin(), form->terms().end(),
                          [](const auto &term) { return !term.coefficient.fits_long(); }))
    form.reset();
  if (!form && GET_CODE(source) != HIGH)
    return;

  const HOST_WIDE_INT offset = form ? wrapped(form->constant()) : 0;
  AddressUse use{point, offset, {}, nullptr, source, names_in(SET_SRC(set), point)};
  if (is_pseudo(target)) {
    use.result = name_of(target, {point + 1, true});
    use.result->source = source;
    use.result->operands = use.operands;
    if (form) {
      forms_[use.result] = *form - form->constant() + offset;
      group_of(*form).holders.push_back({use.result, offset});
    }
  } else if (fixed_regs[REGNO(target)] ||
             !TEST_HARD_REG_BIT(reg_class_contents[GENERAL_REGS], REGNO(target))) {
    return;
  }
  if (form)
    group_of(*form).uses.push_back(std::move(use));
}

void GroupFinder::scan(Point point) {
  rtx_insn *insn = flow_.insn(point);
  if (!insn)
    return;
  df_ref use = nullptr;
  FOR_EACH_INSN_USE (use, insn)
    if (!HARD_REGISTER_NUM_P(DF_REF_REGNO(use)))
      name_at(regno_reg_rtx[DF_REF_REGNO(use)], point)->uses.push_back(point);
  if (is_ordinary(insn)) {
    scan_accesses(point);
    scan_set(point);
  }
}

// Moves the uses of variables that share a section into one group, whose root is their anchor.
void join_merged_statics(std::vector<AddressGroup> &groups) {
  std::vector<AddressGroup> joined;
  for (AddressGroup &group : groups) {
    const rtx anchor = group.root ? merged_anchor(group.root) : nullptr;
    if (!anchor)
      continue;
    auto whole = std::find_if(joined.begin(), joined.end(),
                              [&](const AddressGroup &other) { return other.root == anchor; });
    if (whole == joined.end())
      whole = joined.insert(whole, {anchor, {}, {}});
    const auto move_all = [&](auto &from, auto &to) {
      for (auto &item : std::exchange(from, {})) {
        item.offset = wrapped(Integer(item.offset) + SYMBOL_REF_BLOCK_OFFSET(group.root));
        item.variable = group.root;
        to.push_back(std::move(item));
      }
    };
    move_all(group.uses, whole->uses);
    move_all(group.holders, whole->holders);
  }
  for (AddressGroup &group : joined) {
    std::stable_sort(group.uses.begin(), group.uses.end(),
                     [](const auto &left, const auto &right) { return left.point < right.point; });
    std::stable_sort(group.holders.begin(), group.holders.end(),
                     [](const Holder &left, const Holder &right) {
                       return left.name->version.start < right.name->version.start;
                     });
    groups.push_back(std::move(group));
  }
}

// What the user calls the root of GROUP.
std::string root_text(const AddressGroup &group) {
  if (group.root == frame_pointer_rtx)
    return "the frame";
  if (group.root && SYMBOL_REF_ANCHOR_P(group.root))
    return "the section anchor";
  if (group.root) {
    const std::string name = user_name(SYMBOL_REF_DECL(group.root));
    return name.empty() ? "an unnamed object" : "&" + name;
  }
  for (const Holder &holder : group.holders) {
    std::string name = user_name(REG_EXPR(holder.name->reg));
    if (holder.offset == 0 && !name.empty())
      return name;
  }
  return "a computed address";
}

} // namespace

AddressGroups find_address_groups(AddressFlow &flow, Budget &budget) {
  AddressGroups result;
  GroupFinder finder(flow, result);
  for (Point point = 0; point < flow.size(); point++) {
    if (!budget.spend())
      return {};
    finder.scan(point);
  }
  join_merged_statics(result.groups);
  return result;
}

std::string address_text(const AddressGroup &group, HOST_WIDE_INT offset) {
  if (group.root == const0_rtx)
    return hexadecimal(offset & GET_MODE_MASK(Pmode));
  if (offset == 0)
    return root_text(group);
  return root_text(group) + (offset < 0 ? " - " : " + ") + std::to_string(absu_hwi(offset));
}

} // namespace cleave
