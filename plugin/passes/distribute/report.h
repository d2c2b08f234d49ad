// What is said about one loop. It holds nothing of the IR, so that it can wait for the vectorizer.
#pragma once

#include "emit/generate.h"
#include "gcc/json.h"
#include "passes/distribute/decide.h"

namespace cleave {

class Report {
public:
  // DECISION has been taken as far as it went.
  Report(const dump_user_location_t &location, const Decision &decision);

  void set_refusal(Refusal refusal) { refusal_ = std::move(refusal); }
  void set_change(const Decision &decision, const Emitted &emitted);

  // Makes the remark, and its note in the record.
  void publish() const;

private:
  dump_user_location_t location_;
  MaybeRefusal refusal_;
  std::vector<const char *> ids_;
  std::string summary_;
  Json::Members model_, plan_;
};

} // namespace cleave
