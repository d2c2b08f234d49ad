#include "passes/distribute/report.h"

#include "gcc/remarks.h"
#include "model/plan/changes.h"
#include "passes/distribute/record.h"

namespace cleave {
namespace {

// Up to this many bytes of stack go unmentioned.
constexpr unsigned long modest_stack = 256;

std::vector<Phrase> phrases_of(const Decision &decision) {
  const Lifted &lifted = decision.lifted;
  std::vector<Phrase> phrases = describe_changes(lifted.nest, decision.plan.sketch);
  if (decision.borders.split)
    phrases.insert(phrases.begin(), {"borders-split", "split off the borders of " +
                                                          counted(decision.borders.split, "loop")});
  if (decision.borders.narrowed)
    phrases.insert(phrases.begin(), {"narrowed", "made tests into the bounds of " +
                                                     counted(decision.borders.narrowed, "loop")});
  if (lifted.cursors)
    phrases.insert(phrases.begin(),
                   {"cursor", "took " + counted(lifted.cursors, "counter") + " out of memory"});
  if (decision.assumes_unit_strides)
    phrases.insert(phrases.begin(), {"unit-stride", "made a version for a stride of 1"});
  if (!lifted.region.rings.empty())
    phrases.insert(phrases.begin(), {"ring", "split it at the wraps of " +
                                                 counted(lifted.region.rings.size(), "ring")});
  else if (!lifted.buffers.empty())
    phrases.insert(phrases.begin(),
                   {"expanded", "expanded " + counted(lifted.buffers.size(), "scratch array")});
  else if (lifted.region.is_prefix)
    phrases.insert(phrases.begin(), {"prefix", "counted its iterations ahead"});
  if (const std::size_t count = lifted.region.opaque.size())
    phrases.insert(phrases.begin(), {"opaque", "kept " + counted(count, "inner loop") + " whole"});
  if (lifted.peeled)
    phrases.insert(phrases.begin(), {"peeled", "peeled " + counted(lifted.peeled, "iteration")});
  if (lifted.region.checks)
    phrases.insert(phrases.begin(),
                   {"unchecked", "removed " + counted(lifted.removed_checks.size(), "check")});
  if (decision.keeps_checks())
    phrases.push_back({"checks-partly-kept",
                       "kept " +
                           counted(lifted.region.checks - lifted.removed_checks.size(), "check") +
                           " on data"});
  if (phrases.empty())
    phrases.push_back({"versioned", "versioned for the vectorizer"});
  if (!decision.guard.empty())
    phrases.push_back({"guarded", "behind " + counted(decision.guard.size(), "run-time test")});
  if (decision.plan.stack_bytes > modest_stack)
    phrases.push_back(
        {"stack", "with " + counted(decision.plan.stack_bytes, "byte") + " of stack"});
  return phrases;
}

} // namespace

Report::Report(const dump_user_location_t &location, const Decision &decision)
    : location_(location), model_(model_note(decision, LOCATION_FILE(location.get_location_t()))) {}

void Report::set_change(const Decision &decision, const Emitted &emitted) {
  for (const Phrase &phrase : phrases_of(decision)) {
    summary_ += (summary_.empty() ? "" : ", ") + phrase.text;
    if (std::none_of(ids_.begin(), ids_.end(),
                     [&](const char *id) { return strcmp(id, phrase.id) == 0; }))
      ids_.push_back(phrase.id);
  }
  for (const std::string_view kind : emitted.vector_kinds)
    ids_.push_back(kind.data());
  plan_ = plan_note(decision);
}

void Report::publish() const {
  Json::Members members = model_;
  if (refusal_) {
    remark_missed(location_, refusal_->id, "loop left alone: " + refusal_->reason);
  } else {
    remark_optimized(location_, ids_, summary_);
    members.insert(members.end(), plan_.begin(), plan_.end());
  }
  if (!model_.empty())
    record_note(location_, "loop", members);
}

} // namespace cleave
