#include "gcc/gcc.h"

#include "gcc/off_attribute.h"
#include "gcc/options.h"
#include "gcc/text.h"

namespace cleave {
namespace {

struct PassRow {
  Pass pass;
  const char *name;
};

constexpr PassRow pass_table[] = {
    {Pass::Distribute, "distribute"},
    {Pass::Address, "address"},
    {Pass::Fold, "fold"},
};

struct LimitRow {
  Limit limit;
  const char *name;
  unsigned initial;
  const char *meaning;
};

// `make docs-limits` copies these into docs/arguments.md and the manual page.
constexpr LimitRow limit_table[] = {
    {Limit::LoopStatements, "max-statements", 400, "statements in a loop nest"},
    {Limit::LoopAccesses, "max-accesses", 100, "memory accesses in a loop nest"},
    {Limit::NestDepth, "max-depth", 6, "depth of a loop nest"},
    {Limit::Loops, "max-loops", 500, "loops in a function"},
    {Limit::GuardTerms, "max-guard-terms", 64, "terms in a run-time guard"},
    {Limit::SolverSteps, "max-solver-steps", 20000, "solver steps for one question"},
    {Limit::NestSteps, "max-nest-steps", 300000, "solver steps for all questions about a nest"},
    {Limit::StackBytes, "max-stack-bytes", 16384, "bytes of stack for a loop's buffers"},
    {Limit::ProverSteps, "max-prover-steps", 400000, "solver steps for the proofs in a function"},
    {Limit::BranchSteps, "max-branch-steps", 4000,
     "of those, steps lost on branches that are not checks, in a small function"},
    {Limit::Facts, "max-facts", 1000, "facts on the way to one test"},
    {Limit::AddressSteps, "max-address-steps", 10000000,
     "steps in one function's search for bases"},
    {Limit::AddressTrials, "max-address-trials", 12, "trial compilations of one function at -Os"},
};

struct Settings {
  std::set<Pass> disabled;
  std::set<Pass> dumped;
  bool force = false;
  std::optional<unsigned> seed;
  bool late_builtin = false;
  bool merge_statics = false;
  std::optional<unsigned> transformation_limit;
  // Only the limits that were given as arguments.
  std::map<Limit, unsigned> limits;
};

Settings settings;

const LimitRow &row_of(Limit limit) {
  for (const LimitRow &row : limit_table)
    if (row.limit == limit)
      return row;
  gcc_unreachable();
}

// The row of TABLE called NAME, or null.
template <typename Row, size_t Size>
const Row *row_named(const Row (&table)[Size], const std::string &name) {
  for (const Row &row : table)
    if (name == row.name)
      return &row;
  return nullptr;
}

template <typename Row, size_t Size> std::string names_in(const Row (&table)[Size]) {
  std::string names;
  for (const Row &row : table)
    names.append(names.empty() ? "" : ", ").append(row.name);
  return names;
}

std::string trimmed(const std::string &text) {
  const char *const spaces = " \t\r\n";
  const size_t first = text.find_first_not_of(spaces);
  if (first == std::string::npos)
    return "";
  return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

struct Argument {
  std::string key;
  // Absent if there was no `=`.
  std::optional<std::string> value;
  // The option up to the `=`, for messages.
  std::string option;
};

bool parse_passes(const Argument &argument, std::set<Pass> &passes) {
  if (!argument.value) {
    error("%qs needs a list of passes after %<=%>; the passes are %s", argument.option.c_str(),
          names_in(pass_table).c_str());
    return false;
  }
  for (const std::string &word : words_of(*argument.value, ",")) {
    const PassRow *row = row_named(pass_table, word);
    if (!row) {
      error("unknown pass %qs in %qs; the passes are %s", word.c_str(), argument.option.c_str(),
            names_in(pass_table).c_str());
      return false;
    }
    passes.insert(row->pass);
  }
  return true;
}

bool parse_number(const Argument &argument, unsigned &number) {
  const std::string text = argument.value.value_or("");
  const char *const end = text.data() + text.size();
  const std::from_chars_result parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec == std::errc() && parsed.ptr == end)
    return true;
  if (text.empty())
    error("%qs needs a whole number from 0 to %u after %<=%>", argument.option.c_str(), UINT_MAX);
  else
    error("%qs needs a whole number from 0 to %u, not %qs", argument.option.c_str(), UINT_MAX,
          text.c_str());
  return false;
}

bool parse_flag(const Argument &argument, bool &flag) {
  if (argument.value) {
    error("%qs takes no value; leave it out to turn it off", argument.option.c_str());
    return false;
  }
  flag = true;
  return true;
}

bool parse_argument(const Argument &argument) {
  if (argument.key == "disable")
    return parse_passes(argument, settings.disabled);
  if (argument.key == "dump")
    return parse_passes(argument, settings.dumped);
  if (argument.key == "force")
    return parse_flag(argument, settings.force);
  if (argument.key == "seed")
    return parse_number(argument, settings.seed.emplace());
  if (argument.key == "late-builtin")
    return parse_flag(argument, settings.late_builtin);
  if (argument.key == "limit")
    return parse_number(argument, settings.transformation_limit.emplace());
  if (argument.key == "merge-statics")
    return parse_flag(argument, settings.merge_statics);
  if (const LimitRow *row = row_named(limit_table, argument.key))
    return parse_number(argument, settings.limits[row->limit]);
  error("unknown argument %qs; the arguments are disable, dump, force, late-builtin, limit, "
        "merge-statics, seed, %s",
        argument.option.c_str(), names_in(limit_table).c_str());
  return false;
}

// Turns on the details dump of each pass in the list FIRST, at any depth, whose name starts with
// PREFIX. GCC accepts -fdump-tree-NAME for a plugin's pass only from release 14.
void enable_dumps(const opt_pass *first, const std::string &prefix) {
  for (const opt_pass *pass = first; pass; pass = pass->next) {
    if (pass->name && std::string_view(pass->name).substr(0, prefix.size()) == prefix) {
      dump_file_info *dump = g->get_dumps()->get_dump_file_info(pass->static_pass_number);
      g->get_dumps()->dump_switch_p((std::string(dump->swtch) + "-details").c_str());
    }
    enable_dumps(pass->sub, prefix);
  }
}

std::string help_line(const std::string &argument, const std::string &meaning) {
  const size_t meaning_column = 26;
  const size_t padding = meaning_column - std::min(argument.size(), meaning_column - 1);
  return "\n    -fplugin-arg-cleave-" + argument + std::string(padding, ' ') + meaning;
}

} // namespace

bool parse_arguments(const plugin_name_args &plugin) {
  for (int i = 0; i < plugin.argc; i++) {
    Argument argument;
    argument.key = trimmed(plugin.argv[i].key);
    if (plugin.argv[i].value)
      argument.value = trimmed(plugin.argv[i].value);
    argument.option = std::string("-fplugin-arg-") + plugin.base_name + "-" + argument.key;
    if (!parse_argument(argument))
      return false;
  }
  return true;
}

std::string help_text() {
  std::string text = "Distributes loops, shares addresses and removes dead checks.";
  text += help_line("disable=PASS,...", "turn off passes: " + names_in(pass_table));
  text += help_line("dump=PASS,...", "write the detailed dumps of passes");
  text += help_line("force", "make every legal transformation, profitable or not");
  text += help_line("late-builtin", "let __builtin_constant_p wait as cleave_constant_p does");
  text += help_line("limit=N", "make only the first N transformations");
  text += help_line("merge-statics", "give private variables that are used together one section");
  text += help_line("seed=N", "with force, edit loops at random");
  for (const LimitRow &row : limit_table)
    text += help_line(std::string(row.name) + "=N",
                      std::string(row.meaning) + " (" + std::to_string(row.initial) + ")");
  return text;
}

void enable_requested_dumps() {
  const gcc::pass_manager *passes = g->get_passes();
  for (const PassRow &row : pass_table)
    if (settings.dumped.count(row.pass))
      for (const opt_pass *list :
           {passes->all_lowering_passes, passes->all_small_ipa_passes, passes->all_passes})
        enable_dumps(list, std::string("cleave-") + row.name);
}

bool pass_enabled(Pass pass, function *fn) {
  return !settings.disabled.count(pass) && !is_marked_off(fn->decl);
}

bool forced() { return settings.force; }

std::optional<unsigned> force_seed() { return settings.seed; }

bool late_builtin() { return settings.late_builtin; }

bool merges_statics() { return settings.merge_statics; }

std::optional<unsigned> transformation_limit() { return settings.transformation_limit; }

unsigned limit_of(Limit limit) {
  const auto given = settings.limits.find(limit);
  return given == settings.limits.end() ? row_of(limit).initial : given->second;
}

bool is_given(Limit limit) { return settings.limits.count(limit); }

const char *limit_name(Limit limit) { return row_of(limit).name; }

} // namespace cleave
