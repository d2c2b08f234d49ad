#include "gcc/gcc.h"

#include "gcc/json.h"

namespace cleave {

Json::Json(std::string_view string) : text_("\"") {
  for (const unsigned char byte : string) {
    if (byte >= ' ' && byte != '"' && byte != '\\') {
      text_ += static_cast<char>(byte);
      continue;
    }
    char escape[sizeof "\\u0000"];
    snprintf(escape, sizeof escape, "\\u%04x", byte);
    text_ += escape;
  }
  text_ += '"';
}

Json Json::array(const std::vector<Json> &elements) {
  Json json;
  json.text_ = "[";
  for (const Json &element : elements)
    json.text_.append(json.text_.size() > 1 ? "," : "").append(element.text_);
  json.text_ += ']';
  return json;
}

Json Json::object(const Members &members) {
  Json json;
  json.text_ = "{";
  for (const auto &[key, value] : members)
    if (value.text_ != "null")
      json.text_ += (json.text_.size() > 1 ? "," : "") + Json(key).text_ + ":" + value.text_;
  json.text_ += '}';
  return json;
}

} // namespace cleave
