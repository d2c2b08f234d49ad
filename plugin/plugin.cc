// cleave: a GCC plugin that distributes loops, shares addresses and removes dead checks.
//
// This program is free software: you can redistribute it and modify it under the terms of the GNU
// General Public License, version 3 or (at your option) any later version. See COPYING.
#include "gcc/gcc.h"

#include "gcc/bisection.h"
#include "gcc/fingerprint.h"
#include "gcc/host_check.h"
#include "gcc/off_attribute.h"
#include "gcc/options.h"
#include "passes/distribute/pass.h"
#include "passes/fold/pass.h"
#include "passes/address/pass.h"

// GCC loads only plugins that define this symbol.
[[gnu::visibility("default")]] int plugin_is_GPL_compatible;

namespace {

void register_help(const char *plugin_name) {
  static const std::string help = cleave::help_text();
  static plugin_info info = {CLEAVE_VERSION, help.c_str()};
  register_callback(plugin_name, PLUGIN_INFO, nullptr, &info);
}

} // namespace

[[gnu::visibility("default")]] int plugin_init(plugin_name_args *plugin, plugin_gcc_version *host) {
  // The error already fails the compilation. Returning 1 would add a second, vaguer one.
  if (!cleave::check_host(*plugin, *host) || !cleave::check_only_copy(*plugin) ||
      !cleave::parse_arguments(*plugin) || !cleave::start_bisection())
    return 0;

  const char *name = plugin->base_name;
  register_help(name);
  cleave::register_fingerprint(*plugin);
  cleave::register_off_attribute(name);
  cleave::register_distribute_pass(name);
  cleave::register_fold_pass(name);
  cleave::register_address_pass(name);
  cleave::enable_requested_dumps();
  return 0;
}
