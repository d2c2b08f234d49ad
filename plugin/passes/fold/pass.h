// The fold pass: removes checks that are proved dead, and answers constant queries.
#pragma once

namespace cleave {

void register_fold_pass(const char *plugin_name);

} // namespace cleave
