// The edits of a schedule, as values. A plan is a list of them.
//
// An edit knows nothing of dependences. It keeps each instance of each statement, and whether the
// new order keeps the meaning is for the verifier to say.
#pragma once

#include <variant>

#include "model/schedule/layout.h"

namespace cleave {

// Each applies to a For.
namespace edit {

// Makes a loop for each of `parts`. A part lists items of the body: each step is one, and so is
// each other child. A step without an effect may be in several parts, or in none.
struct Distribute {
  std::vector<std::vector<unsigned>> parts;
};
// Joins the next loop to this one, `shift` iterations behind it.
struct Fuse {
  long shift = 0;
};
// Moves the loop inside those that it encloses, but for the `spared` innermost levels. It is
// distributed over whatever lies between them.
struct Sink {
  unsigned spared = 0;
};
// Adds `factor` times the dimension `by`, which is open around the loop, to the loop's own.
struct Skew {
  DimId by = none;
  long factor = 1;
};
// Runs the loop in strips. This one also applies to a Strip, whose width it changes.
struct Strip {
  unsigned width = 0;
};
// Runs the loop in strips, and cuts an inner loop whose range moves with it into a rectangle and a
// small triangle; see triangle.h.
struct CutTriangle {
  unsigned width = 0;
};
// Loads ahead of the loop what all iterations of `across`, in it, share; see pack.h.
struct Pack {
  DimId across = none;
};
// Runs neighbouring iterations together.
struct Group {
  Grouping grouping;
};
// Makes one copy of the loop for the iterations in which `condition` is nonnegative, and one for
// the others.
struct Split {
  Affine condition;
};
// Makes one copy of the loop for when the product of `factors` is below `limit`, and one for when
// it is not.
struct Choose {
  std::vector<Affine> factors;
  unsigned long limit = 0;
};

} // namespace edit

struct Edit {
  NodeId place = none;
  std::variant<edit::Distribute, edit::Fuse, edit::Sink, edit::Skew, edit::Strip, edit::CutTriangle,
               edit::Pack, edit::Group, edit::Split, edit::Choose>
      action;
};

// The items of the body of LOOP, each as a node.
std::vector<Schedule> items_of(const Node &loop);

// LAYOUT's schedule after EDIT; null if the place has not the shape that the edit needs. Nodes
// ahead of the place keep their numbers, unless two blocks are joined.
Schedule apply(const Nest &nest, const Layout &layout, const Edit &edit);

} // namespace cleave
