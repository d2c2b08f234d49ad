// The addresses of a function in GIMPLE, as a tree.
//
//   s                                 A root is a variable, a pointer that cannot be looked
//     s + 4             .rx           through, or the integer zero. Each field, element or pointer
//       s + 4 + 72*n    [n]           addition is a step to a child. A node is a root plus an
//       affine
//         s + 68 + 72*n .at           offset, so one address is one node however it is spelled.
//
// Offsets are right modulo the width of a pointer. Arithmetic at least that wide is looked through
// freely; narrower arithmetic only where it cannot wrap.
#pragma once

#include "gcc/gcc.h"

#include "analysis/operation.h"
#include "math/affine.h"

namespace cleave {

class Prover;

// A load or store, or a memory operand of an asm statement or a call.
struct AddressAccess {
  gimple *statement;
  tree *reference;
  // Counts the statements before it, in reverse postorder.
  unsigned position;
  // Two accesses with a call, or the end of a variable's life, between them differ in these.
  unsigned calls_before;
  unsigned clobbers_before;
};

struct AddressNode {
  // A declaration or an SSA name; null for an address made from integers.
  tree root = nullptr;
  // In bytes, over the variables of the tree.
  Affine offset;
  // The node from which this address was first reached, and by what field, index or addend. Both
  // are null for a root.
  AddressNode *parent = nullptr;
  tree step = nullptr;
  std::vector<AddressNode *> children;
  // The last definition that the address needs; null if it is known on entry.
  gimple *available_after = nullptr;
  std::vector<AddressAccess> accesses;
  // The same for nodes that are a constant apart.
  unsigned group = 0;

  // Whether every step from the root is a constant one.
  bool has_constant_path() const { return offset.is_constant(); }
};

class AddressTree {
public:
  // Needs dominators. Reads no more than STATEMENT_LIMIT statements.
  AddressTree(function *fn, unsigned statement_limit);
  ~AddressTree();
  AddressTree(const AddressTree &) = delete;
  AddressTree &operator=(const AddressTree &) = delete;

  bool is_complete() const { return is_complete_; }
  const std::vector<std::vector<const AddressNode *>> &groups() const { return groups_; }

  // The SSA name that VARIABLE stands for.
  tree name_of(Variable variable) const { return variables_[variable]; }

  // NODE's address as a sum.
  std::string text(const AddressNode &node) const;
  void dump(FILE *file) const;

private:
  void add_statement(AddressAccess access);
  AddressNode *node_at(tree root, const Affine &offset);
  AddressNode *child_of(AddressNode *parent, tree step, const Affine &distance);
  AddressNode *node_of_reference(tree reference, unsigned depth);
  AddressNode *node_of_pointer(tree pointer, unsigned depth);
  Affine variable_for(tree name);
  Affine form_of(tree value, unsigned depth);
  std::optional<Affine> form_of_operation(const Operation &operation, unsigned depth);
  void dump(FILE *file, const AddressNode &node, int depth) const;

  std::unique_ptr<Prover> prover_;
  // The statement whose addresses are being read; proofs hold there.
  gimple *current_ = nullptr;
  bool is_complete_ = true;
  std::deque<AddressNode> nodes_;
  std::vector<tree> variables_;
  std::vector<std::vector<const AddressNode *>> groups_;
  // These are only searched, so the order of the pointers does not matter.
  std::map<tree, Variable> variable_index_;
  std::map<std::pair<tree, Affine>, AddressNode *> node_index_;
  std::map<std::pair<tree, Affine>, unsigned> group_index_;
  std::map<const gimple *, unsigned> positions_;
};

// Whether several statements of FN add a variable to an address. This is quick; the tree is not.
bool has_variable_addresses(function *fn);

} // namespace cleave
