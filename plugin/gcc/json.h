// JSON text, for the data that cleave's tools read. GCC 11 and 12 do not install their own writer.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// One value, on one line. The default is null.
class Json {
public:
  using Members = std::vector<std::pair<const char *, Json>>;

  Json() = default;
  // Bytes outside ASCII are copied, since a file's name need not be UTF-8.
  Json(std::string_view string);
  Json(const std::string &string) : Json(std::string_view(string)) {}
  Json(const char *string) : Json(string ? Json(std::string_view(string)) : Json()) {}
  Json(bool truth) : text_(truth ? "true" : "false") {}
  Json(long number) : text_(std::to_string(number)) {}
  Json(int number) : text_(std::to_string(number)) {}
  Json(unsigned number) : text_(std::to_string(number)) {}

  static Json array(const std::vector<Json> &elements);
  // Members that are null are left out.
  static Json object(const Members &members);

  const std::string &text() const { return text_; }

private:
  std::string text_ = "null";
};

} // namespace cleave
