#include "model/plan/search.h"

#include <algorithm>
#include <cmath>

#include "model/describe.h"
#include "model/plan/directions.h"
#include "model/plan/tuning.h"
#include "model/plan/vectorizer.h"
#include "model/result.h"
#include "model/schedule/form.h"
#include "model/schedule/print.h"

namespace cleave {
namespace {

// The widest Strip that a buffer is expanded over, or none.
NodeId widest_axis(const Layout &layout, const Storage &storage) {
  NodeId widest = none;
  for (const Slot &slot : storage.slots())
    for (const NodeId axis : slot.axes)
      if (widest == none || layout.node(axis).width > layout.node(widest).width)
        widest = axis;
  return widest;
}

std::string list_changes(const Sketch &sketch) {
  std::string text;
  for (const Change &change : sketch.changes)
    text += (text.empty() ? "" : ", ") + print(change.edit, change.dim);
  return text.empty() ? "as written" : text;
}

} // namespace

Sketch Sketch::then(const Nest &nest, Edit edit) const {
  const Schedule edited = layout ? apply(nest, *layout, edit) : nullptr;
  if (!edited)
    return {};
  Sketch made{std::make_shared<const Layout>(edited), changes};
  const DimId dim = layout->node(edit.place).dim;
  made.changes.push_back({std::move(edit), dim});
  return made;
}

Candidate Search::reject(Sketch sketch, const std::string &why) {
  if (terms_.log)
    *terms_.log += "  " + list_changes(sketch) + ": " + why + "\n";
  Candidate made;
  made.sketch = std::move(sketch);
  return made;
}

std::optional<Storage> Search::fit_stack(Sketch &sketch) {
  std::optional<Storage> storage = Storage::assign(nest(), *sketch.layout);
  while (storage && storage->buffer_bytes(nest(), *sketch.layout) > terms_.buffer_bytes) {
    const NodeId strip = widest_axis(*sketch.layout, *storage);
    const unsigned width = sketch.layout->node(strip).width / 2;
    if (width < tuning::narrowest_strip)
      break;
    sketch = sketch.then(nest(), {strip, edit::Strip{width}});
  }
  return storage;
}

Candidate Search::price(Sketch sketch) {
  if (!sketch || is_spent())
    return {};
  terms_.effort -= std::min<unsigned long>(terms_.effort, sketch.layout->step_count());
  for (const NodeId id : sketch.layout->nodes())
    if (!is_well_formed(nest(), *sketch.layout, id))
      return reject(std::move(sketch), "its loops cannot be generated");
  const std::optional<Storage> storage = fit_stack(sketch);
  if (!storage)
    return reject(std::move(sketch), "a value has no place");
  const Layout &layout = *sketch.layout;
  if (const Dependence *broken = broken_dependence(context_, layout, *storage)) {
    setbacks_.obstacle = setbacks_.obstacle ? setbacks_.obstacle : broken;
    return reject(std::move(sketch), terms_.log ? describe(nest(), *broken) : "");
  }
  for (const NodeId id : layout.nodes())
    if (layout.node(id).grouping.mode == Grouping::Mode::Delegated &&
        vectorizer_obstacle(context_, layout, id))
      return reject(std::move(sketch), "GCC would not vectorize it");

  auto estimate = std::make_shared<const Estimate>(context_, layout, *storage);
  const unsigned long buffers = storage->buffer_bytes(nest(), layout);
  const unsigned long stack = buffers + std::lround(estimate->spilled_bytes());
  if (buffers > terms_.buffer_bytes || stack > terms_.frame_bytes) {
    // It is the reason only if the candidate would otherwise have paid.
    setbacks_.lacked_stack |=
        terms_.stock_cycles.empty() || terms_.is_forced ||
        estimate->cycles(terms_.scenarios[0].sizes) * tuning::least_speed_up <=
            terms_.stock_cycles[0];
    return reject(std::move(sketch), "too much stack");
  }
  if (estimate->instructions() > terms_.most_instructions) {
    setbacks_.were_too_large = true;
    return reject(std::move(sketch), "too much code");
  }

  Candidate made{std::move(sketch), std::move(estimate), {}, 0, stack};
  for (const Scenario &scenario : terms_.scenarios)
    made.cycles.push_back(made.estimate->cycles(scenario.sizes));
  made.score = score_of(made);
  if (terms_.log)
    log(made);
  return made;
}

void Search::log(const Candidate &candidate) {
  std::string cycles;
  for (const double count : candidate.cycles)
    cycles += (cycles.empty() ? "" : " / ") + std::to_string(std::llround(count));
  const char *verdict = candidate.score < leader_.score - tuning::least_gain ? "best so far"
                        : candidate.cycles[0] >= leader_.cycles              ? "slower"
                                                                : "gains too little for its code";
  if (candidate.score < leader_.score - tuning::least_gain)
    leader_ = {candidate.score, candidate.cycles[0]};
  *terms_.log += "  " + list_changes(candidate.sketch) + ": " + cycles + " cycles, " +
                 counted(std::lround(candidate.estimate->instructions()), "instruction") + "; " +
                 verdict + "\n";
}

double Search::score_of(const Candidate &candidate) const {
  const double code_weight =
      context_.machine().is_small ? tuning::microcontroller_code_weight : tuning::code_weight;
  double score = code_weight * std::log(candidate.estimate->instructions()) +
                 tuning::instruction_weight * terms_.dearness * candidate.estimate->instructions() +
                 tuning::stack_weight *
                     std::log1p(static_cast<double>(candidate.stack_bytes) / tuning::modest_stack);
  for (std::size_t i = 0; i < candidate.cycles.size(); i++) {
    const Scenario &scenario = terms_.scenarios[i];
    score += scenario.weight * std::log(candidate.cycles[i]);
    // The guard turns small sizes away, and large ones can get a version of their own.
    if (scenario.kind == Scenario::Kind::Rare && !terms_.stock_cycles.empty())
      score += tuning::loss_weight *
               std::max(0.0, std::log(candidate.cycles[i] / terms_.stock_cycles[i]));
  }
  return score;
}

bool Search::offer(Candidate &best, Candidate rival) {
  if (!rival)
    return false;
  const bool wins = rival.score < best.score - tuning::least_gain;
  setbacks_.best_cycles = std::min(setbacks_.best_cycles, rival.cycles[0]);
  if (wins)
    best = std::move(rival);
  return wins;
}

} // namespace cleave
