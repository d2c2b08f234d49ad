#include "model/plan/restructure.h"

#include <algorithm>

#include "model/plan/components.h"
#include "model/plan/partition.h"

namespace cleave {
namespace {

// A loop that moves innermost runs over strips as long as the stack allows, up to this: long runs
// along a row are what hardware prefetching rewards.
constexpr unsigned longest_strip = 2048;
// Iterations of a tiled loop that share what they load.
constexpr unsigned tile_height = 8;

// Replaces LOOP by the best of ALTERNATIVES, each an edit of it, if any pays.
void choose(Search &search, Node &loop, std::vector<Node> alternatives) {
  for (Node &alternative : alternatives)
    if (search.attempt(loop, std::move(alternative)) && search.eager())
      return;
}

// Improves NODE, into which MOVED has sunk.
void refine_sunk(Search &search, Node &node, LoopId moved, LoopSet open) {
  if (node.kind == Node::Kind::Loop && node.loop == moved) {
    if (std::all_of(node.children.begin(), node.children.end(),
                    [](const Node &child) { return child.kind == Node::Kind::Step; }))
      partition(search, node, open, true);
    return;
  }
  for (Node &child : node.children)
    refine_sunk(search, child, moved, node.iterates() ? open | only(node.loop) : open);
  if (node.iterates() && node.children.size() == 1 && node.children[0].loop == moved)
    choose(search, node, {unroll_and_jam(node, 4), unroll_and_jam(node, 2)});
}

// The children of LOOP as consecutive loops, one for each cycle with a loop in it, and one for
// each run of statements between them.
std::vector<Node> distribute(const Search &search, const Node &loop, LoopSet open) {
  const Components components = find_components(search.context(), loop, open, false);
  std::vector<Node> pieces;
  std::vector<unsigned> run;
  const auto close_run = [&] {
    std::sort(run.begin(), run.end());
    if (!run.empty())
      pieces.push_back(make_loop(loop.loop, {}));
    for (const unsigned child : run)
      pieces.back().children.push_back(loop.children[child]);
    run.clear();
  };
  for (const std::vector<unsigned> &members : components.members) {
    const bool has_loop = std::any_of(members.begin(), members.end(), [&](unsigned child) {
      return loop.children[child].iterates();
    });
    if (has_loop)
      close_run();
    run.insert(run.end(), members.begin(), members.end());
    if (has_loop)
      close_run();
  }
  close_run();
  return pieces;
}

void restructure_children(Search &search, Node &loop, LoopSet open) {
  for (Node &child : loop.children)
    if (child.iterates())
      restructure(search, child, open | only(loop.loop));
}

// Lets each piece of a distributed loop move innermost, or else improves what it encloses.
void interchange_pieces(Search &search, Node &tile, LoopSet open) {
  for (Node &piece : tile.children) {
    if (!piece.encloses_loop()) {
      partition(search, piece, open, true);
      continue;
    }
    const Node moved = sink(piece, Depth::Innermost);
    const bool done =
        search.attempt(piece, moved, [&] { refine_sunk(search, piece, tile.loop, open); });
    if (!done && tile.children.size() > 1)
      restructure_children(search, piece, open);
  }
}

bool moves_inward(const Node &tile) {
  return std::any_of(tile.children.begin(), tile.children.end(), [](const Node &piece) {
    const auto other_loop = [](const Node &node) { return node.encloses_loop(); };
    return piece.kind == Node::Kind::Sequence &&
           std::any_of(piece.children.begin(), piece.children.end(), other_loop);
  });
}

// These put an edit of START in the place of LOOP, if that pays.
void try_interchange(Search &search, Node &loop, const Node &start, LoopSet open) {
  const Node before = loop;
  search.attempt(loop, make_tile(start.loop, longest_strip, distribute(search, start, open)), [&] {
    interchange_pieces(search, loop, open);
    // Distribution alone gains nothing that the inner loops could not.
    if (!moves_inward(loop) && !(search.eager() && loop.children.size() > 1))
      loop = before;
  });
}

void try_tiling(Search &search, Node &loop, const Node &start, LoopSet open) {
  const std::vector<Node> pieces = sink(start, Depth::AboveInnermost).children;
  if (pieces.size() > 1 || pieces[0].loop != start.loop)
    search.attempt(loop, make_tile(start.loop, tile_height, pieces),
                   [&] { refine_sunk(search, loop, start.loop, open); });
}

} // namespace

void restructure(Search &search, Node &loop, LoopSet open) {
  if (!loop.encloses_loop()) {
    search.forget_attempts();
    return partition(search, loop, open, false);
  }
  const Node source = loop;
  restructure_children(search, loop, open);
  search.forget_attempts();
  const Node kept = loop;

  // An eager search takes the first legal edit, so each kind must come first somewhere.
  const auto settled = [&] { return search.eager() && loop.kind == Node::Kind::Tile; };
  if (search.eager() && source.children[0].iterates())
    try_tiling(search, loop, source, open);
  if (!settled())
    try_interchange(search, loop, source, open);
  if (!settled())
    choose(search, loop,
           {unroll_and_jam(kept, 2), unroll_and_jam(kept, 4), unroll_and_jam(kept, 8)});
  for (const Node *start : {&kept, &source})
    if (!settled())
      try_tiling(search, loop, *start, open);
}

} // namespace cleave
