// Formats COUNT rows of integers, floats, strings and ranges with fmt, and prints a hash of them.
#include <fmt/format.h>
#include <fmt/printf.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

int main(int argc, char **argv) {
  const long count = argc == 2 ? std::atol(argv[1]) : 0;
  std::size_t hash = 0;
  for (long i = 0; i < count; i++) {
    const double real = 1e-3 * i * i + 1.0 / (i + 3);
    const std::vector<long> range{i, -i, i * i};
    std::string row = fmt::format("{} {:#x} {:>24b} {:*^20}", i * i, i, i, "text");
    row += fmt::format("{} {:.3f} {:.25e} {}", real, real, real, range);
    row += fmt::sprintf("%-8ld %g %s", i, real, "end");
    hash = 31 * hash + std::hash<std::string>()(row);
  }
  fmt::print("{}\n", hash);
  return count == 0;
}
