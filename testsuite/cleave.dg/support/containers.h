// Compares the twins of a C++ function that works on containers.
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "twins.h"

#define DRIVER CLEAVE_OFF __attribute__((cold))

constexpr int sizes[] = {0, 1, 2, 3, 7, 8, 9, 17, 33, 255, 256, 257, 258, 513, 2049, 2600};

// COUNT values between 0.25 and 0.75, or for an integer type between 0 and 999.
template <typename T> DRIVER std::vector<T> noise(size_t count) {
  static unsigned state = 1;
  std::vector<T> values(count);
  for (T &value : values) {
    state = state * 1664525u + 1013904223u;
    value = T(0.5) ? T(0.25 + state / 8589934592.0) : T((state >> 8) % 1000);
  }
  return values;
}

enum class Ending { Returned, Threw, Aborted };

// A failed library assertion aborts, and the stores before it are to be compared as well.
template <typename Function, typename Arguments>
DRIVER Ending ending_of(Function function, Arguments &arguments) {
  static std::jmp_buf aborted;
  if (setjmp(aborted))
    return Ending::Aborted;
  std::signal(SIGABRT, [](int) { std::longjmp(aborted, 1); });
  try {
    std::apply(function, arguments);
    return Ending::Returned;
  } catch (const std::out_of_range &) {
    return Ending::Threw;
  }
}

// Calls each twin on its own copy of ARGUMENTS. Both must end as EXPECTED and leave equal copies.
template <typename Function, typename... Arguments>
DRIVER void compare(int line, Ending expected, Function changed, Function stock,
                    const Arguments &...arguments) {
  std::tuple<Arguments...> ours(arguments...), theirs(arguments...);
  if (ending_of(changed, ours) != expected || ending_of(stock, theirs) != expected ||
      ours != theirs) {
    std::printf("the twins called on line %d differ\n", line);
    std::exit(1);
  }
}

#define COMPARE(name, ...) compare(__LINE__, Ending::Returned, name, name##_stock, __VA_ARGS__)
#define COMPARE_ENDING(ending, name, ...) compare(__LINE__, ending, name, name##_stock, __VA_ARGS__)
