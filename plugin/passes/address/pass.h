// The address pass: computes addresses that differ by a constant from one base.
#pragma once

namespace cleave {

void register_address_pass(const char *plugin_name);

} // namespace cleave
