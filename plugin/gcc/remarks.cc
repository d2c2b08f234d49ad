#include "gcc/gcc.h"

#include "gcc/remarks.h"

namespace cleave {
namespace {

void remark(dump_flags_t kind, const dump_user_location_t &location, const std::string &text) {
  if (dump_enabled_p())
    dump_printf_loc(kind, location, "cleave: %s\n", text.c_str());
}

} // namespace

void remark_optimized(const dump_user_location_t &location, const std::string &text) {
  remark(MSG_OPTIMIZED_LOCATIONS, location, text);
}

void remark_missed(const dump_user_location_t &location, const std::string &text) {
  remark(MSG_MISSED_OPTIMIZATION, location, text);
}

std::string tree_text(tree expression) {
  pretty_printer printer;
  dump_generic_node(&printer, expression, 0, TDF_SLIM, false);
  return pp_formatted_text(&printer);
}

} // namespace cleave
