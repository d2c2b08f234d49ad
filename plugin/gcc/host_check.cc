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

// Whether the list of passes that starts at FIRST has one of cleave's, at any depth.
bool has_our_pass(const opt_pass *first) {
  const std::string_view prefix = "cleave-";
  for (const opt_pass *pass = first; pass; pass = pass->next)
    if ((pass->name && std::string_view(pass->name).substr(0, prefix.size()) == prefix) ||
        has_our_pass(pass->sub))
      return true;
  return false;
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

// GCC itself refuses two paths with one base name, but not a copy or a link under another name.
bool check_only_copy(const plugin_name_args &plugin) {
  if (!has_our_pass(g->get_passes()->all_passes))
    return true;
  error("%s is a second copy of cleave; give %<-fplugin%> for only one of them", plugin.full_name);
  return false;
}

} // namespace cleave
