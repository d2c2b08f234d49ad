// A value, or the reason why there is none. The reason is what the missed remark prints.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace cleave {

struct Refusal {
  Refusal(const char *id, std::string reason) : id(id), reason(std::move(reason)) {}

  const char *id = nullptr; // Its entry in the table of remarks, which tools go by.
  std::string reason;       // A sentence in the user's terms, without a final stop.
};

// The outcome of a step that yields nothing: empty when it went well.
using MaybeRefusal = std::optional<Refusal>;

template <typename T> class Result {
public:
  Result(T value) : state_(std::move(value)) {}
  Result(Refusal refusal) : state_(std::move(refusal)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T &operator*() { return *std::get_if<T>(&state_); }
  const T &operator*() const { return *std::get_if<T>(&state_); }
  const T *operator->() const { return std::get_if<T>(&state_); }
  T *operator->() { return std::get_if<T>(&state_); }
  const Refusal &refusal() const { return *std::get_if<Refusal>(&state_); }

private:
  std::variant<T, Refusal> state_;
};

// "1 loop", "2 loops".
inline std::string counted(unsigned long count, const std::string &noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

} // namespace cleave
