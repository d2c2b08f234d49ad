#include "model/schedule/triangle.h"

#include <algorithm>

namespace cleave {

Schedule cut_triangle(const Nest &nest, const Node &loop, unsigned width) {
  const Variable outer = variable_of(nest, loop.dim);
  const auto moves = [&](const Affine &row) { return row.mentions(outer); };
  const std::vector<Schedule> &body = loop.children;
  const auto merit = [&](const Schedule &child) {
    const bool is_triangle = child->kind == Node::Kind::For &&
                             std::count_if(child->rows.begin(), child->rows.end(), moves) == 1;
    return is_triangle ? child->height() : 0;
  };
  const auto found =
      std::max_element(body.begin(), body.end(),
                       [&](const Schedule &a, const Schedule &b) { return merit(a) < merit(b); });
  if (found == body.end() || merit(*found) == 0)
    return nullptr;

  // The bound holds throughout a strip if it does at that end of it where it is tightest.
  Node rectangle = **found;
  Affine &shared = *std::find_if(rectangle.rows.begin(), rectangle.rows.end(), moves);
  const Affine start = Affine::variable(start_of(nest, loop.dim));
  shared =
      shared.substituted(outer, shared.coefficient(outer) > 0 ? start : start + Affine(width - 1));
  Node diagonal = **found;
  diagonal.rows.push_back(-shared - Affine(1));

  const bool is_upper = shared.coefficient(variable_of(nest, rectangle.dim)) < 0;
  std::vector<Schedule> first(body.begin(), found);
  std::vector<Schedule> second(found, body.end());
  first.push_back(std::make_shared<const Node>(is_upper ? rectangle : diagonal));
  second[0] = std::make_shared<const Node>(is_upper ? diagonal : rectangle);

  Node strip;
  strip.kind = Node::Kind::Strip;
  strip.dim = loop.dim;
  strip.rows = loop.rows;
  strip.width = width;
  Node again = loop;
  again.is_second_half = true;
  return with_children(strip, {with_children(loop, first), with_children(again, second)});
}

std::pair<TrianglePart, DimId> triangle_part(const Nest &nest, const Node &inner) {
  const DimSet starts = starts_in(nest, inner.rows) & ~only(inner.dim);
  if (!starts)
    return {TrianglePart::Neither, none};
  const DimId dim(__builtin_ctzll(starts));
  const bool moves = std::any_of(inner.rows.begin(), inner.rows.end(), [&](const Affine &row) {
    return row.mentions(variable_of(nest, dim));
  });
  return {moves ? TrianglePart::Diagonal : TrianglePart::Rectangle, dim};
}

} // namespace cleave
