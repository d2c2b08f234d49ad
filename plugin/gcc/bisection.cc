#include "gcc/gcc.h"

#include "gcc/bisection.h"
#include "gcc/json.h"
#include "gcc/options.h"

namespace cleave {
namespace {

constexpr const char *variable = "CLEAVE_BISECT";

struct Bisection {
  FILE *log = nullptr; // Null if there is no bisection.
  // How many transformations each function may have, by its key, and each that is not listed.
  std::map<size_t, unsigned> allowed;
  unsigned allowed_to_others = 0;
  // How many each has asked for so far.
  std::map<size_t, unsigned> asked;
};

Bisection bisection;

std::string real_path(const char *name) {
  const std::unique_ptr<char, decltype(&free)> path(lrealpath(name ? name : ""), free);
  return path.get();
}

// Stands for the current function in every run of a build, whatever the order of its compilations.
size_t function_key() {
  return std::hash<std::string>()(real_path(DECL_SOURCE_FILE(current_function_decl)) + '\n' +
                                  IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(current_function_decl)));
}

// Each line is written at once, since the transformation may crash the compiler.
void log_line(const Json::Members &members) {
  if (fprintf(bisection.log, "%s\n", Json::object(members).text().c_str()) < 0 ||
      fflush(bisection.log) != 0)
    fatal_error(UNKNOWN_LOCATION, "cannot write to the log in %qs: %m", getenv(variable));
}

bool bisection_allows() {
  const size_t key = function_key();
  const unsigned number = ++bisection.asked[key];
  const auto listed = bisection.allowed.find(key);
  const bool allowed =
      number <= (listed == bisection.allowed.end() ? bisection.allowed_to_others : listed->second);
  tree decl = current_function_decl;
  log_line({{"key", std::to_string(key)},
            {"number", number},
            {"allowed", allowed},
            {"pass", current_pass->name},
            {"function", IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl))},
            {"file", real_path(DECL_SOURCE_FILE(decl))},
            {"line", DECL_SOURCE_LINE(decl)},
            {"unit", in_lto_p ? Json() : Json(real_path(main_input_filename))}});
  return allowed;
}

bool read_allowances(const std::string &name) {
  FILE *file = fopen(name.c_str(), "r");
  if (!file)
    return false;
  size_t key = 0;
  unsigned count = 0;
  if (fscanf(file, "%u", &bisection.allowed_to_others) == 1)
    while (fscanf(file, "%zu %u", &key, &count) == 2)
      bisection.allowed[key] = count;
  fclose(file);
  return true;
}

} // namespace

bool start_bisection() {
  const char *directory = getenv(variable);
  if (!directory || !*directory)
    return true;
  const std::string prefix = std::string(directory) + "/";
  if (read_allowances(prefix + "allowed"))
    bisection.log = fopen((prefix + std::to_string(getpid()) + ".log").c_str(), "a");
  if (!bisection.log)
    error("cannot use the directory %qs, which %qs names for %<cleave-bisect%>: %m", directory,
          variable);
  return bisection.log;
}

bool is_bisecting() { return bisection.log; }

bool claim_transformation() {
  static unsigned made = 0;
  if (made == transformation_limit() || (is_bisecting() && !bisection_allows()))
    return false;
  made++;
  return true;
}

void log_transformation(location_t location, const std::vector<const char *> &ids,
                        const std::string &text) {
  const expanded_location place = expand_location(location);
  log_line({{"key", std::to_string(function_key())},
            {"ids", Json::array({ids.begin(), ids.end()})},
            {"remark", text},
            {"file", real_path(place.file)},
            {"line", place.line},
            {"column", place.column}});
}

} // namespace cleave
