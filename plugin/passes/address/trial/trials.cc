#include "gcc/gcc.h"

#include "passes/address/trial/trials.h"

#include "gcc/bisection.h"
#include "gcc/options.h"
#include "gcc/remarks.h"
#include "passes/address/trial/assembly.h"
#include "passes/address/encoding.h"

namespace cleave {
namespace {

// The bytes of a function once it is linked. They differ only where the linker may or may not reach
// a variable from the global pointer.
struct LinkedSize {
  int least = 0;
  int most = 0;
  // What a call to it is known to overwrite, under -fipa-ra.
  HARD_REG_SET clobbered = {};

  // A change must not lose in any layout of the program.
  bool beats(const LinkedSize &other) const {
    return least <= other.least && most <= other.most && least + most < other.least + other.most;
  }
};

// What the contests so far have found out about one function.
struct Standing {
  int function_number = -1;
  unsigned trials = 0;
  // What the unchanged function overwrites.
  HARD_REG_SET clobbered = {};
  // With the changes that have won. Absent once the function is to have no more trials.
  std::optional<LinkedSize> size;
};

Standing standing;

// The state of a copy.
struct Copy {
  int report_pipe = -1;
  char *assembly = nullptr;
  size_t assembly_length = 0;
  bool has_reached_final = false;
  // The symbols of the function that the global pointer will reach, and those that it may.
  SymbolSet surely_near;
  SymbolSet possibly_near;
};

std::optional<Copy> this_copy;

void note_near_symbols(Copy &copy) {
  subrtx_iterator::array_type array;
  for (const rtx_insn *insn = get_insns(); insn; insn = NEXT_INSN(insn)) {
    if (!NONDEBUG_INSN_P(insn))
      continue;
    FOR_EACH_SUBRTX (part, array, PATTERN(insn), ALL) {
      const Reach reach = *part && SYMBOL_REF_P(*part) ? reach_of(*part) : Reach::Far;
      if (reach != Reach::Far)
        copy.possibly_near.insert(targetm.strip_name_encoding(XSTR(*part, 0)));
      if (reach == Reach::Near)
        copy.surely_near.insert(targetm.strip_name_encoding(XSTR(*part, 0)));
    }
  }
}

[[noreturn]] void report_and_exit(const Copy &copy) {
  if (seen_error() || fflush(asm_out_file) != 0)
    _exit(EXIT_FAILURE);
  const std::string_view text(copy.assembly, copy.assembly_length);
  LinkedSize size;
  size.least = size.most = assembled_bytes(text, copy.surely_near);
  if (copy.possibly_near != copy.surely_near)
    size.least = assembled_bytes(text, copy.possibly_near);
  size.clobbered = fndecl_abi(current_function_decl).full_reg_clobbers();
  _exit(write(copy.report_pipe, &size, sizeof size) == sizeof size ? EXIT_SUCCESS : EXIT_FAILURE);
}

// The copy ends before the pass after `final`, since those write files of their own. After an error
// GCC would skip `final`, and go on to other functions.
void before_pass_in_copy(void *pass, void *data) {
  Copy &copy = *static_cast<Copy *>(data);
  if (copy.has_reached_final || seen_error())
    report_and_exit(copy);
  if (strcmp(static_cast<const opt_pass *>(pass)->name, "final") == 0) {
    copy.has_reached_final = true;
    note_near_symbols(copy);
  }
}

// Cuts the copy off from all that the compiler writes: assembly, diagnostics, dumps, remarks and
// -fstack-usage. The optimization record is written only when the compiler ends.
void become_copy(int report_pipe) {
  Copy &copy = this_copy.emplace();
  copy.report_pipe = report_pipe;
  // After a fatal error, the copy must not run the compiler's handlers or flush its streams.
  atexit([] { _exit(EXIT_FAILURE); });
  asm_out_file = open_memstream(&copy.assembly, &copy.assembly_length);
  if (!asm_out_file || dup2(open("/dev/null", O_WRONLY), STDERR_FILENO) < 0)
    _exit(EXIT_FAILURE);
  set_dump_file(nullptr);
  for (int phase = TDI_none + 1; dump_file_info *dump = g->get_dumps()->get_dump_file_info(phase);
       phase++)
    dump->pstate = dump->alt_state = 0;
  flag_stack_usage_info = false;
  // As under -fcompare-debug, this discards the variables' locations, which are slow to compute.
  if (flag_var_tracking_assignments)
    flag_var_tracking_assignments = -1;
  register_callback("cleave", PLUGIN_PASS_EXECUTION, before_pass_in_copy, &copy);
}

// Forks. The compiler gets the size that the copy reports; the copy gets nothing.
std::optional<LinkedSize> run_trial() {
  std::array<int, 2> ends = {};
  if (pipe(ends.data()) != 0)
    return std::nullopt;
  // Or the copy would write again what is buffered, when it closes this pass's dumps.
  fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    become_copy(ends[1]);
    return std::nullopt;
  }
  close(ends[1]);
  LinkedSize size;
  const bool has_reported = TEMP_FAILURE_RETRY(read(ends[0], &size, sizeof size)) == sizeof size;
  close(ends[0]);
  if (child > 0)
    waitpid(child, nullptr, 0);
  if (dump_file && has_reported)
    fprintf(dump_file, "trial %u: %d to %d bytes\n", standing.trials, size.least, size.most);
  return has_reported ? std::optional(size) : std::nullopt;
}

// A caller that is yet to be compiled would have kept values in the registers that the function
// leaves alone. Returns the bytes to expect in such callers, if it overwrites CLOBBERED instead.
int growth_of_callers(const HARD_REG_SET &clobbered) {
  constexpr int bytes_per_call = 2;
  if (hard_reg_set_subset_p(clobbered, standing.clobbered))
    return 0;
  int growth = 0;
  for (const cgraph_edge *call = cgraph_node::get(current_function_decl)->callers; call;
       call = call->next_caller)
    growth += bytes_per_call;
  return growth;
}

// Leaves the rest of the current function's changes untried, and so unmade.
void end_trials(const char *id, const std::string &reason) {
  standing.size.reset();
  remark_missed(dump_user_location_t::from_function_decl(current_function_decl), id,
                "stopped trying changes to addresses: " + reason);
}

// As run_trial, but a failure ends the function's trials.
std::optional<LinkedSize> measure() {
  const std::optional<LinkedSize> size = run_trial();
  if (!size && !is_trial())
    end_trials("trial-failed", "a trial compilation of the function failed");
  return size;
}

} // namespace

// In a build for speed, the functions that are optimized for size are too few to be worth the time.
bool holds_trials(function *fn) {
  return opt_for_fn(fn->decl, optimize_size) && !forced() && limit_of(Limit::AddressTrials) > 0 &&
         can_measure_assembly();
}

bool is_trial() { return this_copy.has_value(); }

bool claim_change() { return is_trial() || claim_transformation(); }

void remark_change(const dump_user_location_t &location, const char *id, const std::string &text) {
  if (!is_trial())
    remark_optimized(location, {id}, text);
}

Contest::Contest(function *fn) {
  if (standing.function_number == fn->funcdef_no)
    return;
  standing = {};
  standing.function_number = fn->funcdef_no;
  if (!seen_error())
    standing.size = measure();
  if (standing.size)
    standing.clobbered = standing.size->clobbered;
}

bool Contest::next_wins() {
  if (is_trial() || !standing.size)
    return false;
  if (standing.trials == limit_of(Limit::AddressTrials)) {
    end_trials("trials-past-limit", std::string("more than ") + limit_name(Limit::AddressTrials) +
                                        "=" + std::to_string(standing.trials) + " trials");
    return false;
  }
  standing.trials++;
  const LinkedSize to_beat = *standing.size;
  std::optional<LinkedSize> size = measure();
  if (!size)
    return is_trial();
  const int elsewhere = growth_of_callers(size->clobbered);
  size->least += elsewhere;
  size->most += elsewhere;
  if (!size->beats(to_beat))
    return false;
  saving_ += to_beat.most - size->most;
  standing.size = size;
  return true;
}

} // namespace cleave
