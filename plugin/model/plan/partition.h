// The ways to distribute an innermost loop, or to reorder its statements.
//
// Each cycle of dependences is given a stage, and each stage becomes a loop. What is cheap to
// compute again is repeated in each stage that needs it, rather than kept in a buffer.
#pragma once

#include "model/plan/components.h"
#include "model/schedule/edit.h"

namespace cleave {

class Partitions {
public:
  using Stages = std::vector<unsigned>; // By component.

  // LOOP is a For whose body is one block.
  Partitions(const Context &context, const Layout &layout, NodeId loop);

  // Vector work in the even stages and the rest in the odd ones, each as early as it can be.
  Stages alternating() const;
  Stages one_for_each_effect() const;
  // Statements in one stage if they share a value or an element, as GCC's own pass has them.
  Stages sharing_nothing() const;
  // STAGES with two stages merged, or with one component moved to the stage beside its own.
  std::vector<Stages> merges(const Stages &stages) const;
  std::vector<Stages> moves(const Stages &stages) const;

  // Empty if that would leave the loop as it is.
  std::optional<edit::Distribute> edit_for(const Stages &stages) const;

private:
  StatementId id_of(unsigned item) const { return steps_[item].statement; }
  const Statement &statement(unsigned item) const { return nest_.statements[id_of(item)]; }
  bool can_vectorize(unsigned component) const;
  bool hands_on(const Components::Edge &edge) const;
  Stages moved(Stages stages, unsigned component, unsigned target) const;
  bool is_free(unsigned item) const;
  bool is_repeatable(unsigned item, unsigned stage, const Stages &stages) const;
  std::vector<unsigned> members_of(unsigned stage, const Stages &stages,
                                   std::vector<bool> &needed) const;

  const Context &context_;
  const Nest &nest_;
  const std::vector<Step> &steps_;
  DimId dim_;
  Components components_;
  std::vector<unsigned> item_of_;  // By statement; none for those outside the loop.
  std::vector<bool> used_outside_; // By item.
  std::vector<bool> vector_;       // By component.
};

} // namespace cleave
