#include "gcc/gcc.h"

#include "gcc/bisection.h"
#include "gcc/remarks.h"

namespace cleave {
namespace {

// Changes only when a reader of the notes that earlier releases wrote would be misled.
constexpr int note_version = 1;

// LOCATION, with the function's own place and count for whichever it lacks.
dump_user_location_t completed(const dump_user_location_t &location) {
  const profile_count count = location.get_count();
  const location_t place = location.get_location_t();
  return counted_location(LOCATION_LOCUS(place) > BUILTINS_LOCATION
                              ? place
                              : DECL_SOURCE_LOCATION(current_function_decl),
                          count.initialized_p() ? count : ENTRY_BLOCK_PTR_FOR_FN(cfun)->count);
}

// A record names sources as the command line did, but does not say where that ran.
void record_directory(const dump_user_location_t &location) {
  static bool is_recorded = false;
  if (!std::exchange(is_recorded, true))
    record_note(location, "compilation", {{"directory", getpwd()}});
}

void remark(dump_flags_t kind, const dump_user_location_t &location,
            const std::vector<const char *> &ids, const std::string &text) {
  if (!dump_enabled_p())
    return;
  if (is_recording())
    record_directory(location);
  dump_printf_loc(kind, completed(location), "cleave: %s\n", text.c_str());
  std::string line = "cleave-ids:";
  for (const char *id : ids)
    line.append(" ").append(id);
  // Having no location, this joins the remark's item in the record. -fopt-info hides it unless
  // asked for -internals.
  dump_printf(kind | MSG_PRIORITY_INTERNALS, "%s\n", line.c_str());
}

} // namespace

dump_user_location_t counted_location(location_t place, profile_count count) {
  // GCC takes a count only from a statement or an instruction.
  basic_block_def block{};
  block.count = count;
  gimple statement{};
  statement.bb = &block;
  statement.location = place;
  return &statement;
}

bool remarks_wanted() { return dump_enabled_p() || is_bisecting(); }

void remark_optimized(const dump_user_location_t &location, const std::vector<const char *> &ids,
                      const std::string &text) {
  if (is_bisecting())
    log_transformation(completed(location).get_location_t(), ids, text);
  remark(MSG_OPTIMIZED_LOCATIONS, location, ids, text);
}

void remark_missed(const dump_user_location_t &location, const char *id, const std::string &text) {
  remark(MSG_MISSED_OPTIMIZATION, location, {id}, text);
}

bool is_recording() { return flag_save_optimization_record && dump_enabled_p(); }

void record_note(const dump_user_location_t &location, const char *type, Json::Members members) {
  members.insert(members.begin(), {{"version", note_version}, {"type", type}});
  // The record takes every priority. Of the -fopt-info options, only -internals shows this one.
  dump_printf_loc(MSG_NOTE | MSG_PRIORITY_INTERNALS, completed(location), "cleave-data: %s\n",
                  Json::object(members).text().c_str());
}

std::string user_name(tree value) {
  tree variable = value && TREE_CODE(value) == SSA_NAME ? SSA_NAME_VAR(value) : value;
  if (!variable || !DECL_P(variable) || !DECL_NAME(variable))
    return "";
  const std::string name = IDENTIFIER_POINTER(DECL_NAME(variable));
  return DECL_ARTIFICIAL(variable) && name != "this" ? "" : name;
}

std::string tree_text(tree expression) {
  pretty_printer printer;
  dump_generic_node(&printer, expression, 0, TDF_SLIM, false);
  return pp_formatted_text(&printer);
}

} // namespace cleave
