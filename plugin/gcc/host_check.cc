// GCC's own plugin_default_version_check compares the whole configure line, which relocated
// installations such as conda's rewrite. The release and the target are what fix the layout of
// GCC's data, so those are compared here.
#include "gcc/gcc.h"

#include "gcc/host_check.h"

#include "gcc/text.h"

namespace cleave {
namespace {

// For example "GCC 12.2.0 (20220819) for x86_64-linux-gnu".
std::string describe(const plugin_gcc_version &version) {
  std::string text = std::string("GCC ") + version.basever + " (" + version.datestamp + ")";
  const std::string option = "--target=";
  std::string target;
  for (const std::string &word : words_of(version.configuration_arguments))
    if (word.compare(0, option.size(), option) == 0)
      target = word.substr(option.size());
  return target.empty() ? text : text + " for " + target;
}

} // namespace

bool check_host(const plugin_name_args &plugin, const plugin_gcc_version &host) {
  const std::string built_for = describe(gcc_version);
  const std::string running = describe(host);
  if (built_for == running)
    return true;
  error("%s was built for %s, but this is %s; rebuild it with %<make TARGET_CC=%> and the name of "
        "this compiler",
        plugin.full_name, built_for.c_str(), running.c_str());
  return false;
}

} // namespace cleave
