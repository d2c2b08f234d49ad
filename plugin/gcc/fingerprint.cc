// ccache hashes the file that -fplugin= names, but the short name in -fplugin=cleave is no file, so
// after an upgrade it would go on returning the old plugin's objects. What it does hash is the
// preprocessor's output and each file that a line marker there names. So -E gains two markers:
//
//   # 0 "filter.c"
//   # 1 "/usr/lib/gcc/x86_64-linux-gnu/12/plugin/cleave.so"    ccache's direct mode reads the file
//   # 1 "<cleave 6f1ed002ab5595859014ebf0951522d9>"            its other mode sees just this text
//   # 0 "<built-in>"
//
// No token lies under either, and nothing happens in a compilation or under -P.
#include "gcc/gcc.h"

#include "gcc/fingerprint.h"

// The first stays out of gcc/gcc.h, since the other front ends lack what it declares.
#include <c-family/c-pragma.h>
#include <md5.h>

// Only the C and C++ front ends define this, and only they raise the event that leads to its use.
#pragma weak parse_in

namespace cleave {
namespace {

// The MD5 sum of the file at PATH in hexadecimal, if it can be read.
std::optional<std::string> digest_of(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file)
    return std::nullopt;
  std::array<uint32_t, 4> words{};
  const bool failed = md5_stream(file, words.data()) != 0;
  fclose(file);
  if (failed)
    return std::nullopt;
  mpz_class sum;
  mpz_import(sum.get_mpz_t(), sizeof words, 1, 1, 0, 0, words.data());
  return sum.get_str(16);
}

// Runs when the main file is open and before the built-in macros are defined, after which GCC
// returns to the main file's name. It does not for input that is preprocessed already.
void write_markers(void *, void *plugin_path) {
  if (!flag_preprocess_only || cpp_get_options(parse_in)->preprocessed)
    return;
  const char *path = static_cast<const char *>(plugin_path);
  const std::optional<std::string> digest = digest_of(path);
  if (!digest)
    return;
  // The line table keeps the pointer.
  static const std::string label = "<cleave " + *digest + ">";
  cpp_change_file(parse_in, LC_RENAME, path);
  cpp_change_file(parse_in, LC_RENAME, label.c_str());
}

} // namespace

void register_fingerprint(const plugin_name_args &plugin) {
  register_callback(plugin.base_name, PLUGIN_PRAGMAS, write_markers,
                    const_cast<char *>(plugin.full_name));
}

} // namespace cleave
