#pragma once

namespace cleave {

void register_distribute_pass(const char *plugin_name);

} // namespace cleave
